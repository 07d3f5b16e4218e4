"""Turns a written name into the words that are compared."""

import html
import re
from functools import cache, lru_cache
from itertools import islice, product
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kyb.domain.legal_forms import form_words, split_legal_form, words
from kyb.screening import scripts
from kyb.screening.vocabulary import NameKind, vocabulary

_MAX_RESPELLINGS = 16
_FORM_FILLERS = frozenset({"the", "and", "of", "company", "co", "limited", "corporation"})
_ALSO_KNOWN = re.compile(
    r"\b(?:t/a|trading as|d/?b/a|d\.?b\.?a|[af]/k/a|[af]\.k\.a|formerly(?: known as)?)\s", re.I
)
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|\x1b\[[0-9;]*m")
_AFTERTHOUGHT = re.compile(r"[,\n\t]|\s[-–]\s")
_BRACKETED_END = re.compile(r"\s*(?:\([^()]*\)?|[/\\]\w{2,3}[/\\])\s*$")
_BRACKETED = re.compile(r"\([^()]*\)")
_JOINED_FORM = re.compile(r"(?<=[a-z]{3})(?=(?:[A-Z]{2,4}|GmbH|Ltd|Inc|Limited)\.?$)")
_JOINED_INITIALS = re.compile(r"^[B-DF-HJ-NP-TV-XZ]{2,3}(?= )")
_SHORT_FORMS = {"ltd": "limited", "ltda": "limitada", "co": "company", "corp": "corporation"}


class Name(NamedTuple):
    kind: NameKind
    words: tuple[str, ...]
    """A person's are in spoken order."""
    forms: frozenset[str] = frozenset()
    surname_at: int = 0
    """Where a person's surname starts: the last word, unless a comma said otherwise."""
    rough: bool = False
    """Romanised from a script whose vowels cannot be trusted."""


def readings(written: str, kind: NameKind) -> list[Name]:
    """Each name that the text may stand for. A legal form with nothing else gives none."""
    # A name that was pasted from a page or a terminal brings its markup along.
    plain = dict.fromkeys((written, _MARKUP.sub("", html.unescape(written))))
    spoken = (text for each in plain for text in scripts.pronunciations(each))
    texts = (text for each in spoken for text in _wordings(each, kind))
    read = _people if kind == "person" else _companies
    names = (name for text in dict.fromkeys(texts) for name in read(text))
    return [name for name in dict.fromkeys(names) if name.words]


def _wordings(written: str, kind: NameKind) -> list[str]:
    texts = [written, *_ALSO_KNOWN.split(written), _BRACKETED_END.sub("", written)]
    if kind == "person":
        return [*texts, _JOINED_INITIALS.sub(lambda initials: " ".join(initials[0]), written)]
    # What follows a whole name, as in "Acme Ltd, London", is a place or a department.
    head = _AFTERTHOUGHT.split(written, maxsplit=1)[0]
    return [
        *texts,
        *([head] if head != written and split_legal_form(head)[1] else []),
        *scripts.quoted_names(written),
        _BRACKETED.sub(" ", written),
        _JOINED_FORM.sub(" ", written),
    ]


def _companies(text: str) -> list[Name]:
    written = words(text)
    splits = [split_legal_form(text)]
    rest, forms = splits[0]
    if rest and rest[0] != written[0]:
        # The "AG" of "AG Barr" may be part of the name, as it is taken to be when a legal form follows.
        splits.append((split_legal_form(f"{text} Ltd")[0], forms))
    if written and written[0] in form_words() and forms:
        # Or it may be a legal form that was moved to the front, ahead of a second one.
        splits.append(split_legal_form(" ".join((*written[1:], written[0]))))
    if any(len(_spellings(word)) > 1 for word in written):
        respelt = islice(product(*map(_spellings, written)), _MAX_RESPELLINGS)
        fillers = vocabulary("company").fillers
        options = (split_legal_form(" ".join(option)) for option in respelt)
        splits.append(min(options, key=lambda split: sum(word not in fillers for word in split[0])))
    # The consonants of a single word would match too many companies.
    rough = len(rest) > 1 and scripts.lacks_vowels(text)
    return [
        Name("company", _with_phrases(rest, "company"), forms, rough=rough)
        for rest, forms in splits
        if not _FORM_FILLERS.issuperset(rest)
    ]


@lru_cache(maxsize=20_000)
def _spellings(word: str) -> tuple[str, ...]:
    """The word, then any word of a legal form that it may be short for, or a misspelling of."""
    if word in _SHORT_FORMS:
        return word, _SHORT_FORMS[word]
    if len(word) < 5:
        return (word,)
    edits = 1 + len(word) // 10
    near = process.extract(word, _long_form_words(), scorer=OSA.distance, score_cutoff=edits)
    return word, *(form_word for form_word, _, _ in near if form_word != word)


@cache
def _long_form_words() -> list[str]:
    return sorted(word for word in form_words() | vocabulary("company").fillers if len(word) >= 5)


def _people(text: str) -> list[Name]:
    # With a space after each dot, initials stay apart.
    before, _, after = text.replace(".", ". ").partition(",")
    surname, given = (_with_phrases(tuple(words(part)), "person") for part in (before, after))
    fillers = vocabulary("person").fillers
    if fillers.issuperset(given):
        last = max((at for at, word in enumerate(surname) if word not in fillers), default=0)
        given, surname = surname[:last], surname[last:] + given
    return [Name("person", given + surname, surname_at=len(given), rough=scripts.romanises_roughly(text))]


def _with_phrases(written: tuple[str, ...], kind: NameKind) -> tuple[str, ...]:
    """Two words that the vocabulary knows as a phrase become the one word that they stand for."""
    synonyms = vocabulary(kind).synonyms
    result, at = [], 0
    while at < len(written):
        phrase = synonyms.get(f"{written[at]}_{written[at + 1]}") if at + 1 < len(written) else None
        result.append(phrase or written[at])
        at += 2 if phrase else 1
    return tuple(result)
