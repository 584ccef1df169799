"""Sentences as features: words and pairs of neighbouring words, hashed. A Chinese character is a word.

Saved models depend on these exact positions and values, so they must never change.
"""

import re
from collections.abc import Sequence
from unicodedata import normalize
from zlib import crc32

import numpy as np

from rosenblatt.basics.arrays import Matrix

TEXT_WIDTH = 2**18
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[^\W{_UNSPACED}]+|\S")
_END = "\0"


def is_sentence(cell: str) -> bool:
    return len(cell.split()) >= 3 or len(re.findall(f"[{_UNSPACED}]", cell)) >= 5


def hashed(texts: Sequence[str], width: int) -> Matrix:
    """A CSR row for each text."""
    from scipy import sparse

    whole = "".join(text.replace(_END, " ") + _END for text in texts)
    tokens = _TOKEN.findall(normalize("NFKC", whole).casefold())
    words = np.fromiter(map(crc32, map(str.encode, tokens)), np.uint64, len(tokens))
    ends = words == crc32(_END.encode())
    rows = np.cumsum(ends)
    paired = ~ends[:-1] & ~ends[1:]
    pairs = (words[:-1] << np.uint64(32) | words[1:])[paired]
    mixed = np.concatenate([words[~ends], pairs]) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)
    places = np.concatenate([rows[~ends], rows[:-1][paired]]), (mixed % np.uint64(width)).astype(np.int32)
    matrix = sparse.csr_matrix((np.ones(len(mixed)), places), (len(texts), width))
    matrix.data[:] = 1
    return matrix
