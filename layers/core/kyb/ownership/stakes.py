"""Holdings as numbers, read twice: with every interval at its least, and with every one at its most.

Each legal test only grows with the stakes. So a test that passes on the least reading is met, one that
passes only on the most is possible, and no midpoint is ever taken.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from kyb.domain.run.ownership import Holding
from kyb.ownership.chains import WHOLE, ZERO, Chains
from kyb.ownership.graph import adjacency, reachable

HALF = Decimal(50)
# An open end lies this far inside its interval: finer than any register, coarser than the arithmetic.
_OPEN_END = Decimal("1e-15")


@dataclass(slots=True)
class WholeStake:
    """All that one party has in one company. The figures are percentages."""

    shares: Decimal = ZERO
    votes: Decimal = ZERO
    equity: Decimal = ZERO
    """The economic interest: without shares held for others, and with shares held through unnamed others."""
    board: bool = False
    influence: bool = False
    consolidates: bool = False
    roles: frozenset[str] = frozenset()

    @property
    def is_majority(self) -> bool:
        return self.shares > HALF or self.votes > HALF or self.board


class Reading:
    def __init__(self, holdings: Iterable[Holding], *, upper: bool) -> None:
        self.upper = upper
        self.held: dict[str, dict[str, WholeStake]] = defaultdict(dict)
        """By owner, then by company."""
        self.holders: dict[str, dict[str, WholeStake]] = defaultdict(dict)
        """The same stakes by company, then by owner."""
        self._interests: dict[str, list[dict[str, Decimal]]] = {}
        self._stated_totals: dict[str, dict[str, Decimal]] = defaultdict(dict)
        """Direct and indirect shares as stated, by company. They cap chains with links of unknown size."""
        counted = [holding for holding in holdings if not holding.restated]
        for holding in counted:
            if holding.owned not in self.held[holding.owner]:
                self.held[holding.owner][holding.owned] = self.holders[holding.owned][holding.owner] = (
                    WholeStake()
                )
        direct = [holding for holding in counted if holding.directness != "indirect"]
        self._add_direct(direct)
        self._remove_overlaps(direct)
        self._add_indirect([holding for holding in counted if holding.directness == "indirect"])

    @cached_property
    def chains(self) -> list[Chains]:
        """Through equity, and then through votes where they differ from it."""
        equity, votes = self._figures("equity"), self._figures("votes")
        return [Chains(pct, upper=self.upper) for pct in ([equity] if votes == equity else [equity, votes])]

    def interests_in(self, company: str) -> list[dict[str, Decimal]]:
        """Each party's effective percentage, for each of the `chains`."""
        if company not in self._interests:
            self._interests[company] = [chains.interests_in([company]) for chains in self.chains]
            equity = self._interests[company][0]
            for owner, pct in self._stated_totals[company].items() if self.upper else ():
                equity[owner] = min(equity.get(owner, ZERO), pct)
        return self._interests[company]

    def largest_first(self) -> dict[str, list[str]]:
        """What each party holds, in the order in which its paths are worth showing."""
        return {
            owner: sorted(
                stakes, key=lambda owned: (stakes[owned].is_majority, stakes[owned].equity), reverse=True
            )
            for owner, stakes in self.held.items()
        }

    def _figures(self, field: str) -> dict[str, dict[str, Decimal]]:
        return {
            owner: {company: getattr(stake, field) for company, stake in stakes.items()}
            for owner, stakes in self.held.items()
        }

    def _pct(self, holding: Holding, room: Decimal = WHOLE) -> Decimal:
        """An unknown share is at most the room that the known ones leave."""
        if not self.upper:
            return _least(holding)
        if holding.max_pct is None:
            return min(WHOLE, _least(holding) + max(room, ZERO))
        return holding.max_pct - _OPEN_END if holding.max_exclusive else holding.max_pct

    def _add_direct(self, holdings: list[Holding]) -> None:
        room: dict[tuple[str, str], Decimal] = defaultdict(lambda: WHOLE)
        for holding in holdings:
            room[holding.owned, holding.interest] -= _least(holding)
        voters = {(holding.owner, holding.owned) for holding in holdings if holding.interest == "votes"}
        for holding in holdings:
            stake = self.held[holding.owner][holding.owned]
            pct = self._pct(holding, room[holding.owned, holding.interest])
            if holding.interest == "control":
                _add_control(stake, holding)
            elif holding.interest == "votes":
                stake.votes += pct
            else:
                stake.shares += pct
                stake.equity += pct if self.upper or not holding.via else ZERO
                # Votes follow shares, unless they are stated or are known to lie with others.
                if (holding.owner, holding.owned) not in voters:
                    stake.votes += min(pct, max(room[holding.owned, "votes"], ZERO))

    def _remove_overlaps(self, holdings: list[Holding]) -> None:
        """Takes out of a band what its owner holds through a fellow holder that it controls."""
        bands = adjacency((it.owned, it.owner) for it in holdings if it.directness == "either")
        controllers = adjacency(
            (holding.owned, holding.owner)
            for holding in holdings
            if holding.control == "board" or _least(holding) > HALF
        )
        for company, owners in bands.items():
            stakes = self.holders[company]
            if len(stakes) == 1:
                continue
            above = {holder: set(reachable(controllers, [holder], {company})) for holder in stakes}
            for owner in sorted(set(owners) - {company}, key=lambda party: (-len(above[party]), party)):
                own = stakes[owner]
                for holder, stake in stakes.items():
                    if owner in above[holder] and holder not in above[owner]:
                        own.shares = max(own.shares - stake.shares, ZERO)
                        own.equity = max(own.equity - stake.shares, ZERO)
                        own.votes = max(own.votes - stake.votes, ZERO)

    def _add_indirect(self, holdings: list[Holding]) -> None:
        """A stated indirect holding adds only what the known chains do not already explain."""
        if not holdings:
            return
        figures = {"shares": self._figures("equity"), "votes": self._figures("votes")}
        chains = {interest: Chains(pct, upper=self.upper) for interest, pct in figures.items()}
        traced: dict[tuple[str, str], dict[str, Decimal]] = {}
        for holding in holdings:
            stake, key = self.held[holding.owner][holding.owned], (holding.interest, holding.owned)
            if holding.interest == "control":
                _add_control(stake, holding)
                continue
            if key not in traced:
                traced[key] = chains[holding.interest].interests_in([holding.owned])
            directly = figures[holding.interest][holding.owner][holding.owned]
            explained = max(traced[key].get(holding.owner, ZERO) - directly, ZERO)
            rest = max(self._pct(holding) - explained, ZERO)
            if holding.interest == "votes":
                stake.votes += rest
            else:
                stake.equity += rest
                if holding.basis == "register":
                    totals = self._stated_totals[holding.owned]
                    totals[holding.owner] = totals.get(holding.owner, directly) + self._pct(holding)
                # Whether it comes through majorities, as the UK and the sanctions tests ask, is not stated.
                stake.shares += rest if self.upper else ZERO


class Readings(NamedTuple):
    least: Reading
    most: Reading


def read(holdings: list[Holding]) -> Readings:
    return Readings(Reading(holdings, upper=False), Reading(holdings, upper=True))


def _least(holding: Holding) -> Decimal:
    if holding.min_pct is None:
        return ZERO
    return holding.min_pct + _OPEN_END if holding.min_exclusive else holding.min_pct


def _add_control(stake: WholeStake, holding: Holding) -> None:
    if holding.role:
        stake.roles |= {holding.role}
    if holding.control == "board":
        stake.board = True
    elif holding.is_accounting_link:
        stake.consolidates = True
    elif not holding.role:
        stake.influence = True
