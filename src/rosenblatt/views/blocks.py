"""A view is a list of these blocks, which the terminal and the HTML report each know how to show.

All text in them is plain: whoever shows a block escapes it.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str
    strong: bool = False


class Code(NamedTuple):
    text: str


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # These first columns align left; the rest hold numbers.


Block: TypeAlias = Heading | Paragraph | Code | Table
