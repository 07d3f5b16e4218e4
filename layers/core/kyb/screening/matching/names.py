"""Turns a written name into the words that are compared."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise, product
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kyb.domain.identity.legal_forms import form_ends, form_words, split_form, words
from kyb.screening.matching import scripts
from kyb.screening.matching.vocabulary import NameKind, standard, vocabulary, word_class

_MAX_RESPELLINGS = 16
_FORM_FILLERS = frozenset({"the", "and", "of", "company", "co", "limited", "corporation"})
_ANOTHER_NAME = re.compile(
    r"[;|\n\t]|\s/\s|\b(?:t/as?|t\.a\.|(?:also )?trading as|doing business as|d/?b/a|dba|d\.b\.a|c/o|"
    r"[afn]/k/a|(?:as )?(?:nominee|trustee|custodian|in trust) (?:for|of)|on behalf of|fbo|a/c|"
    r"^(?:\w+ )?(?:representative office|branch(?: office)?|subsidiary) of|"
    r"[afn]\.k\.a|aka|fka|alias|n[eé]e|(?:also|formerly|previously|now) known as|formerly|previously|"
    r"(?<=\w )\w+ branch|in (?:\w+ )?(?:liquidation|administration|receivership))\b",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"[A-Za-z0-9 .,'()-]*")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|\x1b\[[0-9;]*m")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]?|[/\\]\w{2,3}[/\\]\s*$")
_JOINED_INITIALS = re.compile("[b-df-hj-np-tv-xz]{2,3}")
_JOINED_FORMS = "llc|llp|ltd|limited|gmbh|inc|plc|corp|ooo|oao|zao|[ocp]?jsc|fze|fzco|sarl|srl"
_JOINED_FORM = re.compile(rf"({_JOINED_FORMS})(\w{{4,}})|(\w{{3,}}?)({_JOINED_FORMS})")
_CAPITALISED_FORM = re.compile(r"(?<=[a-z]{3})(?=[A-Z]{2,4}\.?$)")
# Arabic names that are written as one word or as two, at the writer's whim.
_COMPOUND = re.compile(
    r"(abd)(?:[aeiou]{1,2}l(?!l)|[aeiu]r(?=r)|[aeiou](?!l))(\w{4,})"
    r"|(\w{3,}?)(?:[aeiou]{1,2}[dl]|ud|u)d(?:ee|i)ne?"
)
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
    weights: tuple[float, ...] = ()
    """How much each word of a listed name says about who is meant, from 0 to 1."""


def wordings(written: str) -> list[str]:
    """The text made ready for romanising, and each name in it where it holds several."""
    if (
        _PLAIN.fullmatch(written)
        and not _ANOTHER_NAME.search(written)
        and not _CAPITALISED_FORM.search(written)
    ):
        return [written]
    # A name that was pasted from a page or a terminal brings its markup along.
    plain = dict.fromkeys((written, _CAPITALISED_FORM.sub(" ", _MARKUP.sub("", html.unescape(written)))))
    texts = [text for each in plain for text in scripts.pronunciations(each)]
    parts = [part for text in texts for part in (*_ANOTHER_NAME.split(text), *scripts.quoted_names(text))]
    return list(dict.fromkeys((*texts, *parts)))


def search_words(written: Sequence[str], kind: NameKind) -> list[tuple[str, ...]]:
    """What to look a name up by: all its words, and again with any legal form unjoined from them."""
    variants = [written]
    if kind == "company" and (unjoined := _unjoined(written)) != written:
        variants.append(unjoined)
    return [_with_phrases(variant, kind) for variant in variants]


def split_words(text: str) -> list[str]:
    return list(_split(text))


@lru_cache(maxsize=1000)
def _split(text: str) -> tuple[str, ...]:
    """One name is split again for each list and each reading."""
    return tuple([part for word in words(text) for part in _parts(word)])


@lru_cache(maxsize=1000)
def is_an_organisation(written: str) -> bool:
    known = vocabulary("company")
    # Co is a surname too.
    telling = (word for word in _split(written) if len(word) > 2)
    return any(word in known.bodies or known.synonyms.get(word) in known.bodies for word in telling)


@lru_cache(maxsize=1000)
def readings(text: str, kind: NameKind) -> tuple[Name, ...]:
    """Each name that one wording may stand for. A legal form with nothing else gives none."""
    texts = dict.fromkeys((text, _BRACKETED.sub(" ", text)))
    read = _people if kind == "person" else _companies
    return tuple(dict.fromkeys(name for each in texts for name in read(each) if name.words))


@lru_cache(maxsize=50_000)
def _parts(word: str) -> tuple[str, ...]:
    if compound := _COMPOUND.fullmatch(word):
        return ("abdul", compound[2]) if compound[1] else (compound[3], "din")
    return (word,)


def _companies(text: str) -> Iterator[Name]:
    written = split_words(text)
    for variant in _company_variants(written):
        rest, forms = split_form(variant)
        rests = [rest]
        if rest and rest[0] != variant[0] and len(variant[0]) <= 3:
            # The "AG" of "AG Barr" may be part of the name, as it is taken to be when a legal form follows.
            rests.append(split_form([*variant, "ltd"])[0])
        # The consonants of a single word would match too many companies.
        rough = len(rest) > 1 and scripts.lacks_vowels(text)
        for own in rests:
            if not _FORM_FILLERS.issuperset(own):
                yield Name("company", _with_phrases(own, "company"), forms, rough=rough)


def _company_variants(written: list[str]) -> Iterator[Sequence[str]]:
    """The words as they stand, and as they would with a mangled legal form put right."""
    yield written
    if (unjoined := _unjoined(written)) != written:
        yield unjoined
    if written and split_form(written[:1])[1]:
        # A legal form may have been moved to the front, ahead of a second one.
        yield (*written[1:], written[0])
    if any(map(is_like_a_form, written)):
        yield min(islice(product(*map(_spellings, written)), _MAX_RESPELLINGS), key=_words_beside_the_form)


def whole_names(text: str) -> list[Name]:
    """What follows a legal form is a place, a status or another name, so a whole name may end at each."""
    written = split_words(text)
    ends = [end for end in form_ends(written) if end < len(written)]
    parts = (written[start:end] for start, end in zip([0, *ends], [*ends, len(written)], strict=True))
    splits = map(split_form, parts) if ends else ()
    return [
        Name("company", _with_phrases(rest, "company"), forms)
        for rest, forms in splits
        if forms and not _FORM_FILLERS.issuperset(rest)
    ]


def _unjoined(written: Sequence[str]) -> list[str]:
    return [part for word in written for part in _without_joined_form(word)]


@lru_cache(maxsize=50_000)
def _without_joined_form(word: str) -> tuple[str, ...]:
    joined = _JOINED_FORM.fullmatch(word)
    if not joined or word_class(word, "company") != "distinctive":
        return (word,)
    return tuple(part for part in joined.groups() if part)


def is_like_a_form(word: str) -> bool:
    return len(_spellings(word)) > 1


def _words_beside_the_form(written: Sequence[str]) -> int:
    return sum(word_class(word, "company") != "filler" for word in split_form(written)[0])


@lru_cache(maxsize=20_000)
def _spellings(word: str) -> tuple[str, ...]:
    """The word, then any word of a legal form that it may be short for, or a misspelling of."""
    if word in _SHORT_FORMS:
        return word, _SHORT_FORMS[word]
    if len(word) < 4 or word in form_words() or word in vocabulary("company").classes:
        return (word,)
    cut_short = [
        full for full in ("company", "corporation", "incorporated", "limited") if full.startswith(word)
    ]
    edits = 1 + len(word) // 10 if len(word) >= 5 else 0
    near = process.extract(word, _form_words_of(len(word), edits), scorer=OSA.distance, score_cutoff=edits)
    return word, *cut_short, *(form_word for form_word, _, _ in near)


@cache
def _form_words_of(length: int, edits: int) -> list[str]:
    """The long ones that so many edits can bring to this length."""
    return sorted(word for word in form_words() if len(word) >= 5 and abs(len(word) - length) <= edits)


def _people(text: str) -> Iterator[Name]:
    # With a space after each dot, initials stay apart.
    before, _, after = text.replace(".", ". ").partition(",")
    surname, given = (_with_phrases(split_words(part), "person") for part in (before, after))
    if not surname:
        surname, given = given, ()
    if not any(map(_is_a_name, given)):
        last = max((at for at, word in enumerate(surname) if _is_a_name(word)), default=0)
        given, surname = surname[:last], surname[last:] + given
    rough = scripts.romanises_roughly(text)
    yield Name("person", given + surname, surname_at=len(given), rough=rough)
    if given and _JOINED_INITIALS.fullmatch(given[0]) and standard(given[0], "person") == given[0]:
        apart = (*given[0], *given[1:]) if _is_a_name(given[0]) else given
        yield Name("person", apart + surname, surname_at=len(apart), rough=rough)


def _is_a_name(word: str) -> bool:
    return word_class(word, "person") != "filler"


def _with_phrases(written: Sequence[str], kind: NameKind) -> tuple[str, ...]:
    """Two words that the vocabulary knows as a phrase become the one word that they stand for."""
    phrases = vocabulary(kind).phrases
    if phrases.keys().isdisjoint(pairwise(written)):
        return tuple(written)
    result, at = [], 0
    while at < len(written):
        phrase = phrases.get(tuple(written[at : at + 2]))
        result.append(phrase or written[at])
        at += 2 if phrase else 1
    return tuple(result)
