"""Screens what may be names in a document, without taking its ordinary words for listed parties."""

import math
import re
import time
from collections.abc import Iterable, Iterator

from kyb.documents.listed_words import ListedWords
from kyb.documents.names import has_legal_form, is_caseless
from kyb.domain.customer.reading import Holder, Named
from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.run.party import Party
from kyb.domain.run.screening import Hit
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from kyb.screening.matching.comparable import can_be_compared
from kyb.screening.matching.rarity import english_words

# What only may be a name must be nearer to a listed one than a declared name need be.
_NEAR, _SAME = 0.9, 0.98
_SHORTEST_NAME, _MOST_SYLLABLES = 5, 4

# The words of each list's current version.
_listed: dict[str, ListedWords] = {}


class OutOfTime(Exception):
    pass


def hits_on(
    names: Iterable[Named], list_name: str, index: Index, deadline: float = math.inf
) -> Iterator[tuple[Named, Hit]]:
    """Raises `OutOfTime` at the deadline. An entry is hit once in a line, and by one guess at most."""
    quoted: dict[str, set[str]] = {}
    if list_name not in _listed or _listed[list_name].version != index.version:
        _listed[list_name] = ListedWords(index)
    for named in _to_try(names, _listed[list_name], deadline):
        if named.standing == "guess" and not _may_match(named.party, list_name, index):
            continue
        for hit in find_hits(named.party, list_name, index):
            is_new = hit.entry_id not in quoted or (
                named.standing != "guess" and named.quote not in quoted[hit.entry_id]
            )
            if is_new and hit.is_open and (named.standing == "holder" or _is_credible(named, hit)):
                quoted.setdefault(hit.entry_id, set()).add(named.quote)
                yield named, hit


def not_compared(holders: Iterable[Holder]) -> list[str]:
    """The names for which no hit proves nothing."""
    parties = (Party(id="", name=holder.name, kind=holder.kind) for holder in holders)
    return [party.name for party in parties if not can_be_compared(party)]


def _to_try(names: Iterable[Named], listed: ListedWords, deadline: float) -> Iterator[Named]:
    tried: set[str] = set()
    for each in names:
        if time.monotonic() > deadline:
            raise OutOfTime
        for named in listed.guesses_in(each) if each.standing == "prose" else [each]:
            key = named.name.casefold()
            if named.standing != "guess" or (key not in tried and _is_worth_trying(named.name, listed)):
                tried.add(key)
                yield named


def _is_worth_trying(guess: str, listed: ListedWords) -> bool:
    """Most guesses are made of words that no listed name has. Another alphabet has many spellings."""
    written = words(guess)
    unlisted = sum(word not in listed for word in written)
    if is_caseless(guess):
        return not unlisted and (len(written) <= _MOST_SYLLABLES or has_legal_form(guess))
    is_latin = re.search("[A-Za-z]", guess) is not None
    return len(guess) >= _SHORTEST_NAME and (unlisted <= len(written) // 3 or not is_latin)


def _may_match(guess: Party, list_name: str, index: Index) -> bool:
    """The search among people is the dear one, and one word with initials is too little for a guess."""
    own = [word for word in words(guess.name) if len(word) > 1 and word.isalpha()]
    if len(own) > 1 or not guess.name.isascii():
        return True
    return bool(find_hits(guess.model_copy(update={"kind": "company"}), list_name, index))


def _is_credible(named: Named, hit: Hit) -> bool:
    is_guess, written = named.standing == "guess", words(named.name)
    # Ships bear ordinary words, and the names of people and places.
    if hit.entry["kind"] == "craft":
        return False
    # Too many names sound like a few syllables of Chinese, or like Arabic without its vowels.
    if is_caseless(named.name):
        return hit.score >= _SAME
    if is_guess and len(written) > len(words(hit.matched_name)) + 1:
        return False
    if hit.entry["kind"] == "person":
        is_near = not is_guess or hit.score >= _SAME or (hit.score >= _NEAR and not _are_ordinary(written))
        return len(written) > 1 and is_near
    stem, forms = split_legal_form(named.name)
    if forms:
        return not is_guess or (
            hit.score >= _SAME
            and not (len(stem) == 1 and (len(stem[0]) < _SHORTEST_NAME or _are_ordinary(stem)))
        )
    may_be_a_person = hit.entry["kind"] == "unknown" and len(written) > 1
    if hit.score < (_SAME if is_guess and not may_be_a_person else _NEAR):
        return False
    if not _are_ordinary(written):
        return True
    is_all_of_it = len(written) > 2 or not split_legal_form(hit.matched_name)[1]
    return not is_guess and hit.score >= _SAME and is_all_of_it


def _are_ordinary(written: Iterable[str]) -> bool:
    return all(word in english_words() for word in written)
