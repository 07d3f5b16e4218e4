"""The traced ownership graph and what the law makes of it."""

from typing import Literal

from kyb.domain.party import Interest, Party
from kyb.domain.value import Value

OwnerRegime = Literal["eu", "uk", "us"]
SanctionsRegime = Literal["ofac", "uk", "eu"]
Blocked = Literal["met", "possible", "not_met", "unknown"]


class Holding(Interest):
    owner: str
    owned: str
    basis: Literal["register", "declared"] = "register"
    source_url: str | None = None


class Gap(Value):
    party: str
    reason: str
    ask_for: str | None = None
    retryable: bool = False


class BeneficialOwner(Value):
    party: str
    verdict: Literal["met", "possible"]
    grounds: tuple[str, ...]
    paths: tuple[tuple[str, ...], ...]
    """Party ids, from the owner down to the subject."""


class Ownership(Value):
    subject: str | None = None
    parties: tuple[Party, ...] = ()
    holdings: tuple[Holding, ...] = ()
    gaps: tuple[Gap, ...] = ()
    effective_pct: dict[str, tuple[float, float]] = {}
    beneficial_owners: dict[OwnerRegime, tuple[BeneficialOwner, ...]] = {"eu": (), "uk": (), "us": ()}
    blocked: dict[SanctionsRegime, Blocked] = {"ofac": "unknown", "uk": "unknown", "eu": "unknown"}
    blocked_paths: dict[SanctionsRegime, tuple[tuple[str, ...], ...]] = {}
    """Party ids, from a listed party down to the subject."""
    notes: tuple[str, ...] = ()
