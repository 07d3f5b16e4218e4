"""Tells which sentences of a page speak of the company, and which of a namesake or of somebody else."""

import re
from typing import NamedTuple

from kyb.domain.identity.country import country_of
from kyb.domain.run.ownership import Ownership
from kyb.domain.run.party import Party
from kyb.domain.run.request import DeclaredParty, Request
from kyb.domain.run.result import Facts
from kyb.domain.value import digest
from kyb.research.mentions import ANY_COMPANY, About, NameSpan, company_name, everyday_name, person_name
from kyb.research.places import countries_in
from kyb.research.text import plain, sentence_spans
from kyb.research.vocabulary import COMPANY, common_surnames, phrases

_SUREST_FIRST: tuple[About, ...] = ("company", "party", "namesake", "maybe_namesake", "nobody")


class Sentence(NamedTuple):
    start: int
    end: int
    text: str
    words: str
    """In `plain` form, with `@` for the company and its parties."""
    about: About
    """Whom the page was last speaking of."""
    refers: bool
    """Whether the sentence itself names them, or points back at them."""

    @property
    def fingerprint(self) -> str:
        return digest(self.text)[:12]


class _Setting(NamedTuple):
    """What a whole page shows of where, and with whom, its story takes place."""

    names_company: bool
    is_local: bool
    """It gives the company's town or number."""
    is_abroad: bool
    """It mentions another country, and nothing that ties it to this company."""


class Subject:
    """The company under all its names, with its officers and owners.

    Where no register identified it, the request says who it is.
    """

    def __init__(self, request: Request, facts: Facts) -> None:
        company = facts.company or request
        registered = (*facts.company.other_names, *facts.company.former_names) if facts.company else ()
        self.country = country_of(company.country)
        self.names = (company.name, *registered, *request.trading_names)
        beneficial, lesser = _owners(request, facts.ownership)
        self.beneficial_owners, self.owners = _everyday(beneficial), _everyday(beneficial + lesser)
        self._names = [company_name(name) for name in self.names]
        self._owners = {owner: person_name(owner) for owner in self.owners}
        parties: list[Party | DeclaredParty] = [*facts.officers, *facts.ownership.parties, *request.people]
        self._parties = [
            person_name(party.name) if party.kind == "person" else company_name(party.name)
            for party in parties
            if party.name != company.name
        ]
        self._short_name = plain(company.name).title().removeprefix("The ").split(" ")[0]
        towns = re.findall(r"(?:^|,)\s*([^\W\d]{4,})\s*(?=,|$)", company.address or "")
        self._local_marks = [f" {plain(mark).lower()} " for mark in (*towns, company.number) if mark]

    def sentences(self, text: str) -> list[Sentence]:
        spans = sentence_spans(text)
        worded = [plain(text[start:end]) for start, end in spans]
        setting = self._setting(" ".join(worded))
        named = [self._named_in(words, setting) for words in worded]
        if "namesake" in named:
            # On a page about a namesake, the bare name may be the namesake's too.
            bare_name: About = "namesake" if setting.is_abroad else "maybe_namesake"
            named = [bare_name if it in ("company", "maybe_namesake") else it for it in named]
        sentences = []
        about: About = "nobody"
        for (start, end), words, mention in zip(spans, worded, named, strict=True):
            unnamed = self.unnamed(words)
            if mention:
                about = mention
            elif ANY_COMPANY.search(words):
                about = "nobody"
            sentences.append(Sentence(start, end, text[start:end], unnamed, about, COMPANY in unnamed))
        return sentences

    def unnamed(self, words: str) -> str:
        """Puts `@` for each name in `plain` text, and for the words that point back at the company."""
        for name in (*self._names, *self._parties):
            for mention in reversed(name.mentions(words)):
                words = f"{words[: mention.start]}{COMPANY}{words[mention.end :]}"
        if COMPANY not in words:
            words = " ".join(COMPANY if word == self._short_name else word for word in words.split())
        for anaphor in reversed(list(phrases("anaphors").finditer(words.lower()))):
            words = f"{words[: anaphor.start()]}{COMPANY}{words[anaphor.end() :]}"
        return words

    def is_named_in(self, text: str) -> bool:
        """The company or a beneficial owner."""
        words = plain(text)
        return any(name.pattern.search(words) for name in (*self._names, *self._owners.values()))

    def _setting(self, words: str) -> _Setting:
        countries = countries_in(self.unnamed(words))
        is_local = any(mark in f" {words.lower()} " for mark in self._local_marks)
        names_company = any(name.mentions(words) for name in self._names)
        names_both = names_company and any(party.mentions(words) for party in self._parties)
        is_tied = is_local or names_both or self.country in countries
        return _Setting(names_company, is_local, is_abroad=bool(countries) and not is_tied)

    def _named_in(self, words: str, setting: _Setting) -> About | None:
        found = {self._judge(mention, setting) for name in self._names for mention in name.mentions(words)}
        owners = [owner for owner, name in self._owners.items() if name.mentions(words)]
        if owners and not setting.names_company:
            # A search for a common name always finds somebody's bad news.
            is_rare = any(plain(owner).lower().split()[-1] not in common_surnames() for owner in owners)
            found.add("maybe_namesake" if is_rare or setting.is_local else "namesake")
        elif any(not mention.is_longer_name for name in self._parties for mention in name.mentions(words)):
            found.add("party")
        return next((about for about in _SUREST_FIRST if about in found), None)

    def _judge(self, mention: NameSpan, setting: _Setting) -> About:
        if mention.is_longer_name:
            return "nobody"
        if mention.seats and self.country not in mention.seats:
            return "namesake"
        if mention.has_other_form and setting.is_abroad:
            return "namesake"
        return "maybe_namesake" if mention.has_other_form or setting.is_abroad else "company"


def _owners(request: Request, ownership: Ownership) -> tuple[list[str], list[str]]:
    """The beneficial owners, by any law or by the customer's word. Then stand-ins and small holders."""
    ids = ownership.beneficial_owners_by_party()
    beneficial = [party.name for party in ownership.parties if party.id in ids and party.kind == "person"]
    lesser = [manager.name for manager in ownership.senior_managers]
    for entry in request.people:
        if entry.kind == "person" and "owner" in entry.roles:
            is_small = entry.pct and entry.pct < ownership.threshold_pct
            (lesser if is_small else beneficial).append(entry.name)
    return beneficial, lesser


def _everyday(names: list[str]) -> tuple[str, ...]:
    everyday = (everyday_name(name).title() for name in names)
    return tuple(dict.fromkeys(name for name in everyday if " " in plain(name)))
