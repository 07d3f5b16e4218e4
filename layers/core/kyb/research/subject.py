"""Tells which sentences of a page speak of the company, and which of a namesake or of somebody else."""

import re
from dataclasses import dataclass
from typing import Literal

from kyb.domain.company import Company
from kyb.domain.country import country_of
from kyb.domain.legal_forms import split_legal_form
from kyb.domain.party import Party
from kyb.domain.request import DeclaredParty, Request
from kyb.domain.run import Facts
from kyb.research.places import countries_in, place_pattern
from kyb.research.reading import fillers, phrases, plain, sentence_spans

About = Literal["company", "party", "maybe_namesake", "namesake", "nobody"]

_COMPANY_NOUN = r"(?:[a-z]+ ){0,2}(?:company|firm|business|group|[a-z]+(?:er|or))"
_SEATED = "(?:(?:which |that )?(?:is )?(?:based|registered|incorporated|headquartered) in|of)"
_OTHER_COMPANY = re.compile(r"\b[A-Z]\w* (?:Ltd|Limited|plc|PLC|Inc|LLC|LLP|GmbH|AG|SA|BV|Corp)\b")


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    words: str
    """In `plain` form, with `it` for the company's name."""
    about: About
    """Whom the page was last speaking of."""
    refers: bool
    """Whether the sentence itself names them, or points back at them."""


@dataclass(frozen=True)
class _Name:
    pattern: re.Pattern[str]
    forms: frozenset[str]
    country: str | None

    def mentions(self, words: str) -> list[re.Match[str]]:
        # In lower case, a name of one word is just a word.
        return [it for it in self.pattern.finditer(words) if " " in it[0] or not it[0].islower()]


class Subject:
    """The company under all its names, with its officers and owners."""

    def __init__(self, request: Request, facts: Facts) -> None:
        company = identified(facts)
        self.country = country_of(company.country)
        self.names = (company.name, *company.other_names, *company.former_names, *request.trading_names)
        self._names = [_company_name(name, self.country) for name in self.names]
        parties: list[Party | DeclaredParty] = [*facts.officers, *facts.ownership.parties, *request.people]
        self._parties = [
            _person_name(party.name) if party.kind == "person" else _company_name(party.name, None)
            for party in parties
            if party.name != company.name
        ]
        self._short_name = plain(company.name).removeprefix("THE ").removeprefix("The ").split(" ")[0].title()
        towns = re.findall(r"(?:^|,)\s*([^\W\d]{4,})\s*(?=,|$)", company.address or "")
        self._local_marks = [f" {plain(mark).lower()} " for mark in (*towns, company.number) if mark]

    def sentences(self, text: str) -> list[Sentence]:
        spans = sentence_spans(text)
        worded = [plain(text[start:end]) for start, end in spans]
        abroad = self._is_abroad(" ".join(worded))
        named = [self._named_in(words, abroad) for words in worded]
        sentences = []
        about: About = "nobody"
        for (start, end), words, mention in zip(spans, worded, named, strict=True):
            if mention == "company" and "namesake" in named:
                mention = "maybe_namesake"
            if mention == "maybe_namesake" and abroad and "namesake" in named:
                mention = "namesake"
            about = mention or ("nobody" if _OTHER_COMPANY.search(words) else about)
            points_back = self._short_name in words.split() or phrases("anaphors").search(words.lower())
            sentences.append(Sentence(start, end, self.unnamed(words), about, bool(mention or points_back)))
        return sentences

    def unnamed(self, words: str) -> str:
        for name in self._names:
            for mention in reversed(name.mentions(words)):
                words = f"{words[: mention.start()]}it{words[mention.end() :]}"
        return words

    def names_a_party(self, words: str) -> bool:
        return any(party.mentions(words) for party in self._parties)

    def _is_abroad(self, words: str) -> bool:
        """Whether the page mentions another country, and nothing that ties it to this company."""
        countries = countries_in(self.unnamed(words))
        is_local = any(mark in f" {words.lower()} " for mark in self._local_marks)
        return bool(countries) and not (self.country in countries or is_local or self.names_a_party(words))

    def _named_in(self, words: str, abroad: bool) -> About | None:
        found = {_judge(name, it, abroad) for name in self._names for it in name.mentions(words)}
        if any(_judge(name, it, False) != "nobody" for name in self._parties for it in name.mentions(words)):
            found.add("party")
        order: tuple[About, ...] = ("company", "party", "namesake", "maybe_namesake", "nobody")
        return next((about for about in order if about in found), None)


def identified(facts: Facts) -> Company:
    if facts.company is None:
        raise LookupError("research needs an identified company")
    return facts.company


def _judge(name: _Name, mention: re.Match[str], abroad: bool) -> About:
    before, after = mention.string[: mention.start()], mention.string[mention.end() :]
    form = re.match(r"(?: (?:Pty|Pvt|Pte|Private))? (?:[A-Z]\w+|plc|[A-Z] [A-Z])\b", after)
    rest, forms = split_legal_form(f"x{form[0]}") if form else ((), frozenset[str]())
    if form and rest == ("x",):
        after = after[form.end() :]
    elif (longer := re.match(r"(?: [A-Z]\w+){2,3}", after)) and _OTHER_COMPANY.search(longer[0]):
        # `Acme Plumbing Ltd` is not `Acme Ltd`, but a headline's `Acme Sues Borax Ltd` may be.
        return "maybe_namesake" if mention.string.istitle() and len(after) > longer.end() else "nobody"
    other_form = bool(forms and name.forms and rest == ("x",) and not forms <= name.forms)
    seats = countries_in(_seat(before, after))
    if name.country and ((seats and name.country not in seats) or (other_form and abroad)):
        return "namesake"
    return "maybe_namesake" if other_form or abroad else "company"


def _seat(before: str, after: str) -> str:
    """The words beside a name that say where the company is from."""
    place = place_pattern().pattern
    seat = re.search(rf"{place} (?:based (?:[a-z]+ ){{0,2}}|(?:[a-z]+ )?(?:company|firm) )$", before[-80:])
    seat = seat or re.match(
        rf" (?:(?:is )?an? {place} {_COMPANY_NOUN}\b"
        rf"|(?:(?:is )?an? {_COMPANY_NOUN} )?{_SEATED} (?:the )?(?:[A-Z]\w+ ){{0,2}}{place})",
        after,
    )
    return seat[0] if seat else ""


def _company_name(name: str, country: str | None) -> _Name:
    core, forms = split_legal_form(name)
    core = core[1:] if core[:1] == ("the",) else core
    # A name that is only a legal form or a filler is known by its whole.
    letters = "".join(core if set(core) - fillers() else plain(name).split())
    return _Name(_pattern(" ?".join(letters)), forms, country)


def _person_name(name: str) -> _Name:
    """By first name and surname, whatever lies between. Registers write `SURNAME, Given names`."""
    surname, _, given = name.partition(",")
    parts = re.sub(r"(?i)^(?:mr|mrs|ms|miss|dr|sir) ", "", plain(f"{given} {surname}")).split()
    pattern = rf"{parts[0]} (?:\w+ ){{0,2}}{parts[-1]}" if len(parts) > 1 else "".join(parts)
    return _Name(_pattern(pattern), frozenset(), None)


def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b{name}\b" if name else "(?!)", re.IGNORECASE)
