import click

from rosenblatt.cli.command import command, json_option
from rosenblatt.logic import gates
from rosenblatt.views import terminal
from rosenblatt.views.gate import gate_json, gate_view


@command
@click.argument("spec", nargs=-1, required=True)
@click.option("--all", "everything", is_flag=True, help="Show every row and neuron, however many.")
@json_option
def gate(spec: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Turn a logic gate into one neuron, or show why it takes two layers.

    SPEC is a name (AND, OR, NOT, NAND, NOR, XOR, XNOR, IMPLY, majority 5, parity 4), a formula in quotes
    ('a & (b | !c)'), a column of outputs (0110), or a truth-table file.
    """
    found = gates.gate(" ".join(spec))
    learner = found.trained()
    if as_json:
        terminal.show_json(gate_json(found, learner))
    else:
        terminal.show(gate_view(found, learner, everything))
