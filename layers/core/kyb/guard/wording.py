"""Matches patterns of words. The notation is explained at the top of patterns.toml.

A pattern advances a set of positions one term at a time, so nothing ever backtracks.
"""

from collections import defaultdict
from collections.abc import Mapping

from anyascii import anyascii

from kyb.guard.words import FULL_STOP, RuleWords, split_humps, tokens

Phrase = tuple[str, ...]
Spans = Mapping[str, list[tuple[int, int]]]
"""Where each vocabulary, or word that a pattern spells out, starts and ends in a text."""


class HostileWording:
    def __init__(self, patterns: Mapping[str, list[str]], vocabularies: Mapping[str, str]) -> None:
        self._patterns = [
            (rule, [term.split("|") for term in pattern.split()])
            for rule, listed in patterns.items()
            for pattern in listed
        ]
        names = {name.lstrip("!") for _, terms in self._patterns for term in terms for name in term}
        # Most patterns need a word that the text lacks, so each is filed under one term that it needs.
        self._needing: dict[str, set[int]] = defaultdict(set)
        for number, (_, terms) in enumerate(self._patterns):
            for name in next(filter(_is_needed, terms)):
                self._needing[name].add(number)
        self._by_first_word: dict[str, list[tuple[str, Phrase]]] = defaultdict(list)
        known: set[str] = set()
        for name in names:
            for phrase in _phrases(name, vocabularies):
                self._by_first_word[phrase[0]].append((name, phrase))
                known.update(phrase)
        often_misspelt = [phrase[0] for phrase in _phrases("@often_misspelt", vocabularies)]
        self._words = RuleWords(known.union(often_misspelt), often_misspelt)

    def broken_rule(self, text: str) -> str | None:
        for cut in self._words.cuts(text):
            words = [FULL_STOP, *cut, FULL_STOP]
            spans = self._spans(words)
            for number in sorted({number for name in spans for number in self._needing.get(name, ())}):
                rule, terms = self._patterns[number]
                if _matches(terms, spans, words):
                    return rule
        return None

    def _spans(self, words: list[str]) -> Spans:
        forms = [self._words.forms(word) for word in words]
        spans = defaultdict(list)
        for start, first_forms in enumerate(forms):
            for form in first_forms:
                for name, phrase in self._by_first_word.get(form, ()):
                    end = start + 1
                    for word in phrase[1:]:
                        if end == len(forms) or word not in forms[end]:
                            break
                        end += 1
                    else:
                        spans[name].append((start, end))
        return spans


def _phrases(name: str, vocabularies: Mapping[str, str]) -> set[Phrase]:
    if name.startswith("~"):
        return set()
    if name.startswith("@"):
        entries = vocabularies[name[1:]].split()
        return {phrase for entry in entries for phrase in _phrases(entry, vocabularies)}
    phrase: list[str] = []
    for part in name.split("_"):
        phrase += tokens(split_humps(anyascii(part.rstrip("*"))))
        if part.endswith("*"):
            phrase[-1] += "*"
    return {tuple(phrase)}


def _is_needed(term: list[str]) -> bool:
    return term[0][0] not in "~!"


def _matches(terms: list[list[str]], spans: Spans, words: list[str]) -> bool:
    if any(spans.keys().isdisjoint(term) and _is_needed(term) for term in terms):
        return False
    reached = set(range(len(words)))
    for term in terms:
        reached = set().union(*(_advance(reached, name, spans, words) for name in term))
        if not reached:
            return False
    return True


def _advance(positions: set[int], name: str, spans: Spans, words: list[str]) -> set[int]:
    if name.startswith("~"):
        return _skip(positions, int(name[1:]), words)
    if name.startswith("!"):
        return positions - {end for _, end in spans.get(name[1:], ())}
    return {end for start, end in spans.get(name, ()) if start in positions}


def _skip(positions: set[int], most: int, words: list[str]) -> set[int]:
    reached = set(positions)
    for _ in range(most):
        positions = {at + 1 for at in positions if at < len(words) and words[at] != FULL_STOP} - reached
        reached |= positions
    return reached
