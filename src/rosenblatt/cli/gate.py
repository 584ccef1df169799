import click

from rosenblatt.basics.language import tr
from rosenblatt.cli.command import command, json_option
from rosenblatt.cli.outputs import Outputs, output_options
from rosenblatt.logic import gates
from rosenblatt.views import terminal
from rosenblatt.views.gate import gate_json, gate_view


@command
@click.argument("spec", nargs=-1, required=True)
@click.option("--all", "everything", is_flag=True, help="Show every row and neuron, however many.")
@json_option
@output_options
def gate(spec: tuple[str, ...], everything: bool, as_json: bool, outputs: Outputs) -> None:
    """Turn a logic gate into one neuron, or show why it takes two layers.

    SPEC is a name (AND, OR, NOT, NAND, NOR, XOR, XNOR, IMPLY, majority 5, parity 4), a formula in quotes
    ('a & (b | !c)'), a column of outputs (0110), or a truth-table file.
    """
    name = " ".join(spec)
    outputs.check(name)
    found = gates.gate(name)
    learner = found.trained()
    if outputs:
        from rosenblatt.views import pictures

        blocks = gate_view(found, learner, everything) + pictures.of_gate(found, learner)
        outputs.write(tr("The gate {name}", name=name[:200]), blocks)
    if as_json:
        terminal.show_json(gate_json(found, learner))
    else:
        terminal.show(gate_view(found, learner, everything))
