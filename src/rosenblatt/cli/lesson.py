import shutil

import click

from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.cli.command import command
from rosenblatt.cli.outputs import Outputs, output_options
from rosenblatt.views import lessons, terminal
from rosenblatt.views.blocks import Heading, Paragraph, Picture, Player, Table

WIDTH = 88


@command
@click.argument("name", required=False)
@output_options
def lesson(name: str | None, outputs: Outputs) -> None:
    """Read a short lesson, or list them.

    NAME is neuron, gates, why, xor or iris. They are best read in that order.
    """
    titles = lessons.titles()
    if name is None and not outputs:
        hint = tr("Start with: rosenblatt lesson neuron. Add --report lesson.html to see the pictures.")
        terminal.show([Table([tr("lesson"), tr("subject")], list(titles.items()), 2), Paragraph(hint)])
        return
    name = (name or "").lower()
    if name not in titles:
        raise InputError(tr("Name one of the lessons: {names}.", names=", ".join(titles)))
    outputs.check()
    blocks = lessons.lesson(name)
    outputs.write(titles[name], blocks)
    width = min(WIDTH, shutil.get_terminal_size((WIDTH, 0)).columns)
    terminal.show([Heading(titles[name])])
    for block in blocks:
        if not isinstance(block, Picture | Player):
            print()
            terminal.show(lessons.wrapped(block, width) if isinstance(block, Paragraph) else [block])
