"""Holders so small that it does not matter who stands behind them."""

from collections.abc import Collection, Mapping
from decimal import Decimal

from kyb.domain.run.ownership import End, Holding, Ownership
from kyb.ownership.beneficial import qualifying
from kyb.ownership.blocking import could_catch
from kyb.ownership.chains import WHOLE, ZERO
from kyb.ownership.gaps import UNTRACED
from kyb.ownership.stakes import Reading

# Any other gap hides the holder's own name, or is a fault that somebody must look at.
_ONLY_UNTRACED = (*UNTRACED, "arrangement", "declared")
_STRANGER = "whoever stands behind them all"
_REASON = "It holds too little to make anyone a beneficial owner, or to tip a sanctions test."


def without_small_gaps(
    graph: Ownership, subject: str, most: Reading, suspected: Collection[str], threshold_pct: Decimal
) -> Ownership:
    """One person may stand behind all such holders, so they must be small even when taken together.

    Those that a person has seen side by side in a verified document are judged one by one.
    """
    untraced = {stop.party for stop in graph.stops() if stop.cause in _ONLY_UNTRACED}
    untraced -= {gap.party for gap in graph.gaps if gap.cause not in _ONLY_UNTRACED}
    shares = {
        party: max(interests.get(party, ZERO) for interests in most.interests_in(subject))
        for party in untraced - {subject}
    }
    shares = {party: pct for party, pct in shares.items() if ZERO < pct < threshold_pct}
    if not shares or not _is_accounted_for(graph, subject, most, threshold_pct):
        return graph
    for party in qualifying(most, subject, shares, threshold_pct):
        del shares[party]
    verified = {holding.owner for holding in graph.holdings if holding.basis == "verified"}
    unvouched = _smallest(
        {party: pct for party, pct in shares.items() if party not in verified}, threshold_pct
    )
    small = [*unvouched, *sorted(verified.intersection(shares))]
    together = Reading([*graph.holdings, *map(_held_by_stranger, unvouched)], upper=True)
    if qualifying(together, subject, [_STRANGER], threshold_pct):
        return graph
    if could_catch(most, subject, [*suspected, *small]):
        return graph
    ends = [end for end in graph.ends if not (end.party in small and end.cause == "declared")]
    ends += [End(party=party, cause="small", reason=_REASON) for party in small]
    gaps = [gap for gap in graph.gaps if gap.party not in small]
    return graph.model_copy(update={"gaps": tuple(gaps), "ends": tuple(ends)})


def _is_accounted_for(graph: Ownership, subject: str, most: Reading, threshold_pct: Decimal) -> bool:
    """A small holder's gap may be the only sign that the large ones are not on record."""
    known_pct = sum(stake.equity for stake in most.holders[subject].values())
    return WHOLE - known_pct < threshold_pct or any(stop.party == subject for stop in graph.stops())


def _smallest(shares: Mapping[str, Decimal], threshold_pct: Decimal) -> list[str]:
    """As many as stay under the threshold together."""
    taken, total = [], ZERO
    for party in sorted(shares, key=lambda party: (shares[party], party)):
        total += shares[party]
        if total < threshold_pct:
            taken.append(party)
    return taken


def _held_by_stranger(party: str) -> Holding:
    return Holding(owner=_STRANGER, owned=party, interest="shares", min_pct=WHOLE, max_pct=WHOLE)
