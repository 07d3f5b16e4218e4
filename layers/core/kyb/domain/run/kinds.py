"""The kinds of customer and holder, and what each needs. The table itself is `kinds.toml`."""

import re
import tomllib
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, TypeVar

from kyb.domain.identity.legal_forms import words
from kyb.domain.value import Value

EntityKind = Literal[
    "company",
    "sole_trader",
    "partnership",
    "fund",
    "trust",
    "foundation",
    "charity",
    "cooperative",
    "public_body",
]
Ending = Literal["listed", "regulated", "public_body", "dispersed", "no_owners"]
"""Why no owner, or no further owner, stands behind a party."""
Role = Literal[
    "owner",
    "director",
    "applicant",
    "settlor",
    "trustee",
    "protector",
    "beneficiary",
    "founder",
    "general_partner",
    "senior_manager",
]
OwnerRegime = Literal["eu", "uk", "us"]

_Name = TypeVar("_Name", EntityKind, Ending)


class _Row(Value):
    title: str
    document: str
    """What to ask the customer for."""
    wordings: str
    """A regular expression for how registers and people write it, in plain lower-case words."""


class OwnersByRole(Value):
    roles: tuple[str, ...]
    ground: str
    ground_as_customer: str | None = None
    """Where this is given, all the roles count in a customer, but in a holder only its managers surely do."""


class Kind(_Row):
    roles: tuple[Role, ...]
    """Those that a form offers."""
    managers: tuple[Role, ...]
    """The roles that run it."""
    needs: tuple[tuple[Role, ...], ...] = ()
    """A whole declaration names somebody in one role of each group."""
    needs_unless_ended: tuple[tuple[Role, ...], ...] = ()
    excused_by: tuple[Ending, ...] = ("listed", "regulated", "public_body")
    """Nobody need be named behind one that ends so. No listing or licence says who runs a trust."""
    has_shares: bool = False
    """Its declared shares must add up."""
    ends: Ending | None = None
    """What being of this kind already says."""
    register_ends: bool = False
    """An official register's word for the kind completes the branch."""
    may_be_a_company: bool = True
    implied_by: Role | None = None
    owners: dict[OwnerRegime, OwnersByRole] = {}
    """Who is a beneficial owner by role, besides those who pass the tests of shares and control."""

    @property
    def owning_roles(self) -> set[str]:
        return {role for rule in self.owners.values() for role in rule.roles}

    def lacking(self, named: Collection[str], ends: Ending | None) -> list[tuple[Role, ...]]:
        """The groups of roles in which nobody is named."""
        if ends in self.excused_by:
            return []
        groups = self.needs if ends else (*self.needs, *self.needs_unless_ended)
        return [group for group in groups if not any(role in named for role in group)]


class Table(Value):
    roles: dict[Role, str]
    """Each with its title."""
    ends: dict[Ending, _Row]
    kinds: dict[EntityKind, Kind]


@cache
def table() -> Table:
    return Table.model_validate(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")))


def kind(name: EntityKind | None) -> Kind:
    return table().kinds[name or "company"]


@lru_cache
def read_kind(text: str | None) -> EntityKind | None:
    """From a register's legal form, or from what someone typed."""
    return _read(text or "", table().kinds)


def read_ending(text: str) -> Ending | None:
    return _read(text, table().ends)


def _read(text: str, rows: Mapping[_Name, _Row]) -> _Name | None:
    plain = " ".join(words(text[:200]))
    for name, row in rows.items():
        if plain == " ".join(words(row.title)) or re.fullmatch(row.wordings, plain):
            return name
    return None
