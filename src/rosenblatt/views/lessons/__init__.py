"""Short lessons. Each is a module with `blocks()`, which computes all that it shows, and the `CODE` to repeat it."""

import re
from collections.abc import Iterator
from importlib import import_module

from rich.cells import cell_len

from rosenblatt.basics.language import tr
from rosenblatt.views.blocks import Block, Code, Heading, Paragraph

# A line may break at a space or between Chinese characters, but not before a closing mark or after an opening one.
_WORD = re.compile(r"[（“]*(?:[\u4e00-\u9fff]|[^\s\u4e00-\u9fff（“，。、；：？）”]+)[，。、；：？）”]*\s*|.")
_GLUE = "\ue000"  # Stands for a space inside a formula, where a line should not break.
_IN_FORMULA = re.compile(r"(?<= [-+×/=<≥←]) | (?=[-+×/=<≥←] )|(?<=,) (?=[-\w., ]{1,30}\))|(?<= 2) (?=b )")


def titles() -> dict[str, str]:
    return {
        "neuron": tr("What one neuron computes"),
        "gates": tr("Teaching a neuron AND, OR and NOT"),
        "why": tr("Why the learning rule works"),
        "xor": tr("XOR: where one neuron fails and three succeed"),
        "iris": tr("Real data: telling two irises apart"),
    }


def lesson(name: str) -> list[Block]:
    module = import_module(f"{__name__}.{name}")
    return [*module.blocks(), Heading(tr("Try it in Python")), Code(module.CODE)]


def wrapped(paragraph: Paragraph, width: int) -> Iterator[Paragraph]:
    """A paragraph as lines for a terminal."""
    line = ""
    for word in _WORD.findall(_IN_FORMULA.sub(_GLUE, paragraph.text)):
        if line and cell_len(line + word.rstrip()) > width:
            yield paragraph._replace(text=line.rstrip().replace(_GLUE, " "))
            line = ""
        line += word
    yield paragraph._replace(text=line.replace(_GLUE, " "))
