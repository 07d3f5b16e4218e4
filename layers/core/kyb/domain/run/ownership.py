"""The traced ownership graph and what the law makes of it."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from kyb.domain.customer.verification import Verification
from kyb.domain.run.kinds import Ending, OwnerRegime, kind, table
from kyb.domain.run.party import Interest, Party
from kyb.domain.value import Value

SanctionsRegime = Literal["ofac", "uk", "eu"]
Blocked = Literal["met", "possible", "not_met", "unknown"]
GapCause = Literal[
    "not_covered",
    "not_found",
    "no_data",
    "outage",
    "undisclosed",
    "arrangement",
    "unconfirmed",
    "dissolved",
    "bound",
    "loop",
]

SUBJECT = "subject"
"""The id of the company that a run is about."""


class Holding(Interest):
    owner: str
    owned: str
    basis: Literal["register", "declared", "verified"] = "register"
    """`verified` is declared, and vouched for by a person against a document."""
    source_url: str | None = None
    directness: Literal["direct", "indirect", "either"] = "direct"
    """A PSC band is `either`: it includes what the owner holds through companies that it controls."""
    role: str | None = None
    """The owner's role in a body such as a trust, or in a nomination."""
    restated: bool = False
    """A declaration of what the register already shows. It is not counted a second time."""
    corroborated: bool = False
    """A restated holding with which the register agrees."""

    @property
    def is_accounting_link(self) -> bool:
        return self.control in ("direct_parent", "ultimate_parent")


def role_holding(owner: str, owned: str, role: str) -> Holding:
    """A general partner runs the body outright. Any other role only suggests control."""
    control: Literal["board", "influence"] = "board" if role == "general_partner" else "influence"
    return Holding(owner=owner, owned=owned, interest="control", control=control, role=role)


def holders_by_company(holdings: Iterable[Holding]) -> dict[str, list[str]]:
    """Without accounting parents, which own nothing that is on record."""
    holders: dict[str, list[str]] = {}
    for holding in holdings:
        if not holding.is_accounting_link:
            holders.setdefault(holding.owned, []).append(holding.owner)
    return holders


class Gap(Value):
    party: str
    reason: str
    ask_for: str | None = None
    retryable: bool = False
    cause: GapCause = "no_data"


class End(Value):
    """Why a branch is complete at a party that is not a person."""

    party: str
    cause: Literal["listed", "no_owner", "state", "declared", "verified", "small"]
    """A `small` holder could make nobody a beneficial owner, so its own owners need not be known."""
    reason: str
    stated: Ending | None = None
    """The cause that the customer gives, where the end is `declared` or `verified`."""


class Associate(Party):
    """Someone to screen who is neither an owner nor an officer of the subject. No hit here blocks it."""

    role: str
    company: str
    """The name of the company in which the role is held."""
    former: bool = False
    left_on: date | None = None

    @property
    def connection(self) -> str:
        if not self.former:
            return f"{self.role} of {self.company}"
        until = f" until {self.left_on}" if self.left_on else ""
        return f"former {self.role} of {self.company}{until}"


class BeneficialOwner(Value):
    party: str
    verdict: Literal["met", "possible"]
    grounds: tuple[str, ...]
    paths: tuple[tuple[str, ...], ...]
    """Party ids, from the owner down to the subject."""


class SeniorManager(Value):
    party: str
    name: str
    role: str
    basis: Literal["register", "declared", "verified"] = "register"


class Ownership(Value):
    subject: str | None = None
    parties: tuple[Party, ...] = ()
    holdings: tuple[Holding, ...] = ()
    gaps: tuple[Gap, ...] = ()
    ends: tuple[End, ...] = ()
    associates: tuple[Associate, ...] = ()
    verification: Verification | None = None
    """What the `verified` holdings rest on."""
    threshold_pct: float = 25
    effective_pct: dict[str, tuple[float, float]] = {}
    beneficial_owners: dict[OwnerRegime, tuple[BeneficialOwner, ...]] = {"eu": (), "uk": (), "us": ()}
    blocked: dict[SanctionsRegime, Blocked] = {"ofac": "unknown", "uk": "unknown", "eu": "unknown"}
    blocked_paths: dict[SanctionsRegime, tuple[tuple[str, ...], ...]] = {}
    """Party ids, from a listed party down to the subject."""
    loops: tuple[tuple[str, ...], ...] = ()
    """Groups of parties that hold one another."""
    over_allocated: tuple[str, ...] = ()
    """Parties whose filed shares or votes come to more than 100%."""
    unexplained_pct: dict[str, tuple[float, float]] = {}
    """For each company with known shareholders, the part that may belong to others."""
    senior_manager_fallback: bool = False
    """The search is exhausted and nobody qualifies, so the senior managers must be identified instead."""
    senior_managers: tuple[SeniorManager, ...] = ()
    """Those who then stand in."""
    steps_taken: tuple[str, ...] = ()
    """What was done to find an owner before they did."""
    notes: tuple[str, ...] = ()

    def stops(self) -> tuple[Gap | End, ...]:
        return (*self.gaps, *self.ends)

    def proof_of(self, end: End) -> str | None:
        """The document that would bear out a declared end. None for a company's list of shareholders."""
        entity_kind = next(party.entity_kind for party in self.parties if party.id == end.party)
        if end.stated and (not entity_kind or end.stated in kind(entity_kind).excused_by):
            return table().ends[end.stated].document
        return kind(entity_kind).document if entity_kind else None

    def beneficial_owners_by_party(self) -> dict[str, dict[OwnerRegime, BeneficialOwner]]:
        """And then by the law under which each qualifies."""
        parties: dict[str, dict[OwnerRegime, BeneficialOwner]] = {}
        for regime, owners in self.beneficial_owners.items():
            for owner in owners:
                parties.setdefault(owner.party, {})[regime] = owner
        return parties

    def names(self) -> dict[str, str]:
        return {party.id: party.name for party in self.parties}
