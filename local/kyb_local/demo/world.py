"""Describes invented companies. Times are counted back from today, so a world never goes stale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any

from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.value import now


@dataclass(frozen=True)
class Person:
    name: str
    """Forenames first."""
    born: str | None = "1975-04"
    nationality: str = "British"
    lives_in: str | None = None

    @property
    def surname_first(self) -> str:
        forenames, _, surname = self.name.rpartition(" ")
        return f"{surname.upper()}, {forenames}"


@dataclass(frozen=True)
class Stake:
    holder: "Person | Firm | None"
    """None for a person whose identity the register protects."""
    pct: float = 100
    """Of shares and of votes. Companies House publishes a band, and nothing for 25 or less."""
    ceased: bool = False
    via: str | None = None
    """`trust` or `firm`."""
    ceased_days_ago: int = 1500


@dataclass(frozen=True)
class Post:
    """An office at Companies House that is not that of a serving director."""

    holder: "Person | Firm"
    role: str = "director"
    """In Companies House's words, without `corporate-`."""
    left_days_ago: int | None = None


@dataclass(frozen=True)
class Firm:
    name: str
    number: str
    country: str = "GB"
    status: str = "active"
    """In Companies House's words, such as `dissolved` or `liquidation`."""
    officers: Sequence["Person | Firm"] = ()
    owners: Sequence[Stake] = ()
    address: str = "1 Example Street, Exampleton, ZZ1 1ZZ"
    age_days: int = 3000
    former_names: Sequence[str] = ()
    exempt: bool = False
    """Its shares are listed, so it files no owners."""
    statements: Sequence[str] = ()
    """Companies House's codes for what is filed in place of an owner."""
    profile: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of its Companies House profile, as they go on the wire."""
    refreshed_days_ago: int = 7
    """When OpenCorporates last read its register."""
    posts: Sequence[Post] = ()


@dataclass(frozen=True)
class Article:
    about: str
    """A company's name. A search that holds it, legal form aside, finds the article."""
    url: str
    title: str
    text: str
    days_ago: int = 40


@dataclass(frozen=True)
class Listed:
    """An entry of OFAC's SDN list."""

    party: Person | Firm
    aliases: Sequence[str] = ()
    remarks: str = ""
    """Of a person, after the date of birth."""


@dataclass(frozen=True)
class Banned:
    """An entry of the register of disqualified directors. A person's `born` should have the day."""

    party: Person | Firm
    days_left: int = 1000
    """Negative for a ban that has ended."""
    may_direct: Sequence[str] = ()
    """The companies for which a court gave permission to act."""


@dataclass(frozen=True)
class World:
    firms: Sequence[Firm] = ()
    """Their corporate owners and officers are in the world too. For a loop, repeat the number of a firm."""
    articles: Sequence[Article] = ()
    listed: Sequence[Listed] = ()
    banned: Sequence[Banned] = ()
    websites: Mapping[str, str] = field(default_factory=dict)
    """Each page's text, by its address."""

    @cached_property
    def register(self) -> dict[tuple[str, str], Firm]:
        """Every firm, by its country and its number."""
        found: dict[tuple[str, str], Firm] = {}
        queue = list(self.firms)
        for firm in queue:
            if (firm.country, firm.number) not in found:
                found[firm.country, firm.number] = firm
                holders = (*(stake.holder for stake in firm.owners), *(post.holder for post in firm.posts))
                queue += (party for party in (*holders, *firm.officers) if isinstance(party, Firm))
        return found

    def firms_named(self, query: str) -> list[Firm]:
        return [
            firm
            for firm in self.register.values()
            if any(mentions(name, query) for name in (firm.name, *firm.former_names))
        ]


def mentions(text: str, name: str) -> bool:
    """As loosely as a search engine: every word of the name but its legal form."""
    return set(split_legal_form(name)[0]) <= set(words(text))


def days_ago(days: int) -> str:
    return (now() - timedelta(days=days)).date().isoformat()
