"""Lists of values under keys, stored so that a few are found without unpacking the rest.

A key and its values are one line of JSON. The lines are sorted, and compressed in small blocks. Before the
blocks stands a line with the first key of each, and the place where each begins.
"""

import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from pydantic_core import from_json, to_json

Key = tuple[object, ...]
_BLOCK_LINES = 32


class NewPostings:
    def __init__(self) -> None:
        self._values: dict[bytes, bytearray] = defaultdict(bytearray)

    def add(self, key: Key, *values: object) -> None:
        self._values[_opening(key)] += _opening(values)[1:]

    def pack(self) -> bytes:
        keys, blocks = sorted(self._values), []
        for at in range(0, len(keys), _BLOCK_LINES):
            lines = (key + b"[" + self._values[key][:-1] + b"]]" for key in keys[at : at + _BLOCK_LINES])
            blocks.append(zlib.compress(b"\n".join(lines), level=1))
        contents = to_json([keys[::_BLOCK_LINES], list(accumulate(map(len, blocks), initial=0))])
        return b"".join((contents, b"\n", *blocks))


class Postings:
    def __init__(self, packed: bytes) -> None:
        contents, _, self._blocks = packed.partition(b"\n")
        first_keys, self._places = from_json(contents, cache_strings=False)
        self._first_keys = list(map(str.encode, first_keys))
        self._unpacked: dict[int, list[bytes]] = {}

    def get(self, *key: object) -> list[Any]:
        return next((values for (values,) in self.under(*key)), [])

    def under(self, *first: object) -> Iterator[list[Any]]:
        """For each key that begins so, the rest of it and then its values."""
        opening = _opening(first)
        for block in range(max(0, bisect_right(self._first_keys, opening) - 1), len(self._first_keys)):
            lines = self._lines(block)
            for line in lines[bisect_left(lines, opening) :]:
                if not line.startswith(opening):
                    return
                yield from_json(line)[len(first) :]

    def _lines(self, block: int) -> list[bytes]:
        if block not in self._unpacked:
            packed = self._blocks[self._places[block] : self._places[block + 1]]
            self._unpacked[block] = zlib.decompress(packed).split(b"\n")
        return self._unpacked[block]


def _opening(items: Key) -> bytes:
    """A JSON array of them, left open for more."""
    return to_json(items)[:-1] + b","
