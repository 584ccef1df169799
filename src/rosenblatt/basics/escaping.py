"""Keeping users' text as text, in a terminal or a spreadsheet."""

import re

# Control characters and the marks that reorder a line of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*(?![-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$)[-+=@＝＋－＠]\s*\S")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey rather than show."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def csv_cell(text: str) -> str:
    """A cell that neither a spreadsheet nor a terminal will run."""
    text = printable(text)
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if re.search('[,;"]', text) else text
