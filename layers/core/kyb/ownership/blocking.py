"""Whether sanctions reach the subject through its owners, under OFAC's, the UK's and the EU's rules."""

from collections.abc import Collection
from typing import NamedTuple

from kyb.domain.run.ownership import Blocked, SanctionsRegime
from kyb.ownership.control import Captures, by_majority, grow
from kyb.ownership.graph import MAX_PATHS, Path, Paths
from kyb.ownership.stakes import HALF, Reading, Readings, WholeStake


class FrozenParties(NamedTuple):
    """The parties on one regime's asset-freeze list."""

    confirmed: Collection[str] = ()
    potential: Collection[str] = ()
    searched: bool = True
    """False when the list was not available, so that anyone may be on it."""


def _ofac(stake: WholeStake, in_doubt: bool) -> bool:
    # Control alone does not block (FAQ 398), but a parent that consolidates usually owns half or more.
    return stake.shares >= HALF or (in_doubt and stake.consolidates)


def _eu(stake: WholeStake, in_doubt: bool) -> bool:
    # Control is a separate test that can be rebutted (Best Practices, paras 64-67).
    return stake.shares >= HALF or (in_doubt and (stake.votes >= HALF or by_majority(stake, in_doubt)))


_CAPTURES: dict[SanctionsRegime, Captures] = {"ofac": _ofac, "uk": by_majority, "eu": _eu}


def blocked(
    readings: Readings, subject: str, regime: SanctionsRegime, listed: FrozenParties, unseen: Collection[str]
) -> tuple[Blocked, tuple[Path, ...]]:
    """The verdict, and the paths from listed parties. Anyone may stand behind the `unseen` parties."""
    suspected = [*listed.confirmed, *listed.potential]
    if paths := _paths(readings.least, subject, regime, listed.confirmed):
        return "met", paths
    if paths := _paths(readings.most, subject, regime, suspected):
        return "possible", paths
    if not listed.searched:
        return "unknown", ()
    for founders in _acting_together(regime, suspected) if unseen else []:
        if could_catch(readings.most, subject, [*founders, *unseen]):
            return "unknown", ()
    return "not_met", ()


def could_catch(most: Reading, subject: str, parties: Collection[str]) -> bool:
    """Were they all listed. Behind a gap the kind of interest is unknown, so the widest test is taken."""
    return subject in grow(most, parties, _eu, subject).members


def _acting_together(regime: SanctionsRegime, parties: Collection[str]) -> list[list[str]]:
    # The UK does not add the holdings of separate designated persons (OFSI general guidance, 4.1.4).
    return [[party] for party in sorted(parties)] if regime == "uk" and parties else [sorted(parties)]


def _paths(
    reading: Reading, subject: str, regime: SanctionsRegime, parties: Collection[str]
) -> tuple[Path, ...]:
    found: list[Path] = [(subject,)] if subject in parties else []
    for founders in _acting_together(regime, set(parties) - {subject}):
        members = grow(reading, founders, _CAPTURES[regime], subject).members
        if subject in members and len(found) < MAX_PATHS:
            paths = Paths({member: reading.held.get(member, {}) for member in sorted(members)}, subject)
            found += [path for founder in founders for path in paths.starting_at(founder)]
    return tuple(found)
