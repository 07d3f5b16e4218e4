"""Cuts ASCII text into words, mending those that are spaced out, run together, misspelt or in leetspeak."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

FULL_STOP = "."
_SPACED_OUT = re.compile(r"(?<![^\W_])[^\W_]([ .*_/|+~,-]{1,3})(?:[^\W_]\1)+[^\W_](?![^\W_])")
_TOKEN = re.compile(r"[a-z0-9@$]+(?:![a-z0-9]+)?|\.(?![a-z0-9])|[!?;:,\n\"()\[\]{}<>|=#]| -+ ")
_EMAIL = re.compile(r"@(?=[a-z0-9-]{2,40}\.[a-z])")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PUNCTUATION = dict.fromkeys('.!?;"{}', FULL_STOP) | dict.fromkeys(":=", ":")
_LEET = str.maketrans("0134578@$!", "oieastbasi")
_LONGEST_WORD = 20
_SHORTEST_GLUED = 10


def tokens(text: str) -> list[str]:
    """Lower-case words, with punctuation reduced to a full stop, a colon or a comma."""
    return [
        _skeleton(token) if token[0].isalnum() or token[0] in "@$" else _PUNCTUATION.get(token, ",")
        for token in _TOKEN.findall(_EMAIL.sub(" mailto ", text.lower()))
    ]


def split_humps(text: str) -> str:
    """Parts CamelCase, which is also how Chinese and Korean syllables come out in ASCII."""
    return _CAMEL_HUMP.sub(" ", text)


def _skeleton(word: str) -> str:
    """One spelling for l, I and 1, except in short words, where it would turn Al into AI."""
    if word.isdigit():
        return word
    word = word.translate(_LEET)
    return word.replace("l", "i") if len(word) > 2 else word


class RuleWords:
    """The words that the rules know. One that ends in * is a stem."""

    def __init__(self, words: Iterable[str], often_misspelt: Iterable[str]) -> None:
        self._words = frozenset(words)
        self._often_misspelt = tuple(often_misspelt)
        self._beginnings = {word[:end] for word in self._words for end in range(1, len(word) + 1)}
        self.forms = lru_cache(maxsize=50_000)(self._forms)

    def cuts(self, text: str) -> Iterator[list[str]]:
        """The text's words as written, then as mended, where that differs."""
        written = tokens(text)
        yield written
        closed_up = _SPACED_OUT.sub(lambda run: run[0].replace(run[1], ""), text)
        for variant in dict.fromkeys([closed_up, split_humps(text)]):
            words = written if variant == text else tokens(variant)
            mended = [part for word in self._rejoin(words) for part in self._unglue(word)]
            if mended != written:
                yield mended

    def _forms(self, word: str) -> tuple[str, ...]:
        """The known words and stems that a word stands for."""
        stems = (word[:end] + "*" for end in range(2, min(len(word), _LONGEST_WORD) + 1))
        forms = tuple(form for form in (word, *stems) if form in self._words)
        if not forms and 5 <= len(word) <= _LONGEST_WORD:
            near = extractOne(word, self._often_misspelt, scorer=OSA.distance, score_cutoff=1)
            # A different ending is grammar, not a slip: "ignored" reports and "ignore" commands.
            if near and near[0][-1] == word[-1]:
                return self._forms(near[0])
        return forms

    def _rejoin(self, words: list[str]) -> Iterator[str]:
        """Puts "in struc tions" together again."""
        start = 0
        while start < len(words):
            end = start + 1
            if words[start] in self._beginnings:
                for candidate in range(start + 2, start + 5):
                    if "".join(words[start:candidate]) in self._often_misspelt:
                        end = candidate
            yield "".join(words[start:end])
            start = end

    def _unglue(self, run: str) -> list[str]:
        """Splits "ignoreallrules" into the longest known words, if they make up most of it."""
        if len(run) < _SHORTEST_GLUED or run in self._words:
            return [run]
        # best[start] is the score of the best split of run[start:], and where its first word ends.
        best = [(0, 0)] * (len(run) + 1)
        for start in reversed(range(len(run))):
            best[start] = (best[start + 1][0], 0)
            for end in range(start + 2, len(run) + 1):
                piece = run[start:end]
                if piece not in self._beginnings:
                    break
                if piece in self._words or piece + "*" in self._words:
                    best[start] = max(best[start], (best[end][0] + len(piece) ** 2, end))
        if best[0][0] < 2.5 * len(run):
            return [run]
        spaced, start = [], 0
        while start < len(run):
            end = best[start][1]
            spaced.append(f" {run[start:end]} " if end else run[start])
            start = end or start + 1
        words = [word for word in "".join(spaced).split() if len(word) > 2 or word in self._words]
        # One known word and an ending is only an inflection.
        long_words = [word for word in words if len(word) > 3]
        return words if len(words) > 2 or len(long_words) == 2 else [run]
