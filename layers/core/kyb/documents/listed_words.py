"""The words of a list's names, by which a document's many guesses are narrowed to a few."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from pydantic_core import from_json

from kyb.domain.customer.reading import MAX_QUOTE, Named
from kyb.domain.identity.legal_forms import words
from kyb.screening.index import Index

_BETWEEN_NAMES = "0next0name0"
_TOKEN = re.compile(r"[^\s,()]+")


class ListedWords:
    def __init__(self, index: Index) -> None:
        self.version = index.version
        names = (name for line in index.lines for name in from_json(line)["names"])
        # One call for all the names is several times as fast as one for each.
        joined = " ".join(words(f" {_BETWEEN_NAMES} ".join(names)))
        self._names_with: dict[str, list[str]] = defaultdict(list)
        for name in joined.split(_BETWEEN_NAMES):
            for word in name.split():
                self._names_with[word].append(name)
        self._shortest_with = lru_cache(maxsize=10_000)(self._find_shortest_with)

    def __contains__(self, word: str) -> bool:
        return word in self._names_with

    def guesses_in(self, prose: Named) -> Iterator[Named]:
        """The stretches, not all capitalised, whose words are half or more of one listed name's."""
        tokens = list(_TOKEN.finditer(prose.name))
        for start, first in enumerate(tokens):
            stretch = list(_words(first[0]))
            for last in tokens[start + 1 :]:
                stretch += _words(last[0])
                if not (shortest := self._shortest_with(frozenset(stretch))):
                    break
                written = prose.name[first.start() : last.end()].strip(".:;")
                if len(set(stretch)) >= max(2, shortest / 2) and any(map(str.islower, written.split())):
                    quote = prose.name[max(0, first.start() - MAX_QUOTE // 3) :][:MAX_QUOTE]
                    yield Named(name=written.title(), standing="guess", quote=quote, page=prose.page)

    def _find_shortest_with(self, wanted: frozenset[str]) -> int:
        """The number of words in the shortest name that has them all, or 0."""
        names = min((self._names_with.get(word, []) for word in wanted), key=len, default=[])
        return min((len(name) for name in map(str.split, names) if wanted.issubset(name)), default=0)


@lru_cache(maxsize=50_000)
def _words(token: str) -> tuple[str, ...]:
    return tuple(words(token))
