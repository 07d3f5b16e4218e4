"""Lists of values under keys, stored so that a few are found without unpacking the rest.

A line holds a key and its values, as JSON with a tab between. The lines are sorted, and compressed in small
blocks. Before the blocks stands a line with the first key of each, and the place where each begins. After
them is a table with a bit set for each key's hash, since most of the keys that are asked for are absent.
"""

import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import accumulate, groupby
from operator import itemgetter
from typing import Any

from pydantic_core import from_json, to_json

Key = tuple[object, ...]
_BLOCK_BYTES, _RUN_BLOCK_BYTES = 1500, 30_000
# A key costs far more memory than its text, so from time to time those so far are compressed.
_MOST_LOOSE_KEYS = 50_000


class NewPostings:
    def __init__(self) -> None:
        self._loose: dict[bytes, bytearray] = defaultdict(bytearray)
        self._runs: list[list[bytes]] = []
        self._keys_in_runs = 0

    def add(self, key: Key, *values: object) -> None:
        self._loose[encoded(key)] += encoded(values)[1:]
        if len(self._loose) >= _MOST_LOOSE_KEYS:
            self._end_run()

    def pack(self) -> bytes:
        self._end_run()
        present = bytearray(1 + self._keys_in_runs)

        def lines() -> Iterator[tuple[bytes, bytes]]:
            for key, own in groupby(merge(*map(_read_run, self._runs), key=itemgetter(0)), itemgetter(0)):
                at, bit = _place_in(present, key)
                present[at] |= bit
                yield key, b"".join(values for _, values in own)

        first_keys, blocks = zip(*_blocks(lines(), _BLOCK_BYTES), strict=True)
        contents = to_json([first_keys, list(accumulate(map(len, blocks), initial=0))])
        return b"".join((contents, b"\n", *blocks, present))

    def _end_run(self) -> None:
        self._keys_in_runs += len(self._loose)
        in_order = ((key, bytes(self._loose.pop(key))) for key in sorted(self._loose))
        self._runs.append([block for _, block in _blocks(in_order, _RUN_BLOCK_BYTES)])


class Postings:
    def __init__(self, packed: bytes) -> None:
        contents, _, self._blocks = packed.partition(b"\n")
        first_keys, self._places = from_json(contents, cache_strings=False)
        self._first_keys = list(map(str.encode, first_keys))
        self._present = self._blocks[self._places[-1] :]
        self._unpacked: dict[int, bytes] = {}

    def get(self, *key: object) -> list[Any]:
        return self.get_all([encoded(key)])

    def get_all(self, keys: Iterable[bytes]) -> list[Any]:
        """The values of all these encoded keys."""
        found = []
        for key in keys:
            at, bit = _place_in(self._present, key)
            if not self._present[at] & bit:
                continue
            text = self._text(bisect_right(self._first_keys, key) - 1)
            if (start := text.find(b"\n" + key + b"\t")) >= 0:
                found.append(text[start + len(key) + 2 : text.index(b"\n", start + 1)])
        values: list[Any] = from_json(b"[%b]" % b"".join(found)[:-1])
        return values

    def under(self, *first: object) -> Iterator[list[Any]]:
        """For each key that begins so, the rest of it and then its values."""
        opening = encoded(first)
        start, end = (bisect_right(self._first_keys, it) for it in (opening, opening + b"\xff"))
        for block in range(start - 1, end):
            _, *lines = self._text(block).split(b"\n" + opening)
            if lines:
                lines[-1] = lines[-1].partition(b"\n")[0]
                # One array of them all is read far faster than each line alone.
                arrays = b"]],[".join([line.removesuffix(b",") for line in lines]).replace(b"\t", b"[")
                yield from from_json(b"[[%b]]]" % arrays)

    def _text(self, block: int) -> bytes:
        if block not in self._unpacked:
            self._unpacked[block] = zlib.decompress(
                self._blocks[self._places[block] : self._places[block + 1]]
            )
        return self._unpacked[block]


def encoded(items: Key) -> bytes:
    """A JSON array of them, left open for more."""
    return to_json(items)[:-1] + b","


def _place_in(table: bytes | bytearray, key: bytes) -> tuple[int, int]:
    hashed = zlib.crc32(key)
    return (hashed >> 3) % len(table), 1 << (hashed & 7)


def _blocks(lines: Iterable[tuple[bytes, bytes]], size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each with its first key. A long line has a block to itself, so its neighbours are quick to read."""
    first_key, text = b"", bytearray(b"\n")
    for key, values in lines:
        if len(text) + len(values) > size:
            yield first_key, zlib.compress(text, level=1)
            first_key, text = key, bytearray(b"\n")
        text += b"%b\t%b\n" % (key, values)
    yield first_key, zlib.compress(text, level=1)


def _read_run(blocks: list[bytes]) -> Iterator[list[bytes]]:
    return (line.split(b"\t") for block in blocks for line in zlib.decompress(block).splitlines() if line)
