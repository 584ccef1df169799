"""Cutting text into blocks of whole rows."""

import re
from collections.abc import Iterator

import numpy as np

from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.data.source import Source

BLOCK = 2**22
MAX_ROW_BYTES = 2**24


def blocks(source: Source, first_line: int = 1, separator: str | None = None) -> Iterator[tuple[bytes, int]]:
    """Each block and the number of its first line. With a separator, quoted cells are kept whole."""
    rest, line = b"", 1
    for chunk in source.chunks(BLOCK):
        data = rest + chunk
        while line < first_line and b"\n" in data:
            data, line = data[data.index(b"\n") + 1 :], line + 1
        end = data.rfind(b"\n") + 1
        if separator and b'"' in data and data.count(b'"', 0, end) % 2:
            end = _end_of_rows(data, separator)
        block, rest = data[:end], data[end:]
        if block:
            yield block, line
            line += newlines(block)
        if len(rest) > MAX_ROW_BYTES:
            raise InputError(
                tr(
                    "{source}, line {line}: the row is longer than {limit} MB, or a quotation mark "
                    "is not closed.",
                    source=source.name,
                    line=line,
                    limit=MAX_ROW_BYTES >> 20,
                )
            )
    if rest:
        yield rest + b"\n", line


def _end_of_rows(data: bytes, separator: str) -> int:
    inside_a_cell = rb"(?<=[^\s" + re.escape(separator.encode()) + rb"])"
    row = rb'(?:[^"\n]++|' + inside_a_cell + rb'"|"(?:[^"]++|"")*+")*+\n'
    found = re.match(rb"(?:" + row + rb")*+", data)
    return found.end() if found else 0


def newlines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # Faster than bytes.count.
