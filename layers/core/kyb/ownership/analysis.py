"""From a graph of parties and holdings to what the law makes of it."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from kyb.domain.run.ownership import Holding, Ownership, SanctionsRegime, holders_by_company
from kyb.ownership.beneficial import beneficial_owners
from kyb.ownership.blocking import FrozenParties, blocked
from kyb.ownership.chains import WHOLE, ZERO
from kyb.ownership.gaps import gap
from kyb.ownership.graph import adjacency, components, reachable
from kyb.ownership.small_holders import without_small_gaps
from kyb.ownership.stakes import Reading, Readings, read

# Shares that were rounded for filing, such as six of 16.67%, may come to a little more than the whole.
_ROUNDING_PCT = Decimal("0.1")


def analyse(
    graph: Ownership, subject: str, listed: Mapping[SanctionsRegime, FrozenParties], threshold_pct: float
) -> Ownership:
    """Completes a graph that has its parties, holdings, gaps and ends."""
    holders = adjacency((it.owned, it.owner) for it in graph.holdings if not it.restated)
    above = set(reachable(holders, [subject]))
    holdings = [holding for holding in graph.holdings if holding.owned in above]
    readings = read(holdings)
    people = dict.fromkeys(it.id for it in graph.parties if it.kind == "person" and it.id in above)
    kinds = {party.id: party.entity_kind for party in graph.parties}
    threshold = Decimal(str(threshold_pct))
    owners = beneficial_owners(readings, subject, people, kinds, threshold)
    suspected = {party for on in listed.values() for party in (*on.confirmed, *on.potential)}
    graph = without_small_gaps(graph, subject, readings.most, suspected, threshold)

    real_holders = holders_by_company(holdings)
    loops = [
        group
        for group in components(real_holders, [subject])
        if len(group) > 1 or group[0] in real_holders.get(group[0], ())
    ]
    closed = [loop[0] for loop in loops if _is_closed(loop, real_holders, graph)]
    reason = "It is held in a circle that has no known outside holder."
    gaps = (*graph.gaps, *(gap(party, "loop", reason) for party in closed))
    unseen = [it.party for it in gaps] + [end.party for end in graph.ends if end.cause == "declared"]
    hidden = unseen + [end.party for end in graph.ends if end.cause == "small"]
    verdicts = {regime: blocked(readings, subject, regime, on, hidden) for regime, on in listed.items()}
    subject_is_listed = any(
        end.party == subject and "listed" in (end.cause, end.stated) for end in graph.ends
    )
    analysed = graph.model_copy(
        update={
            "subject": subject,
            "gaps": gaps,
            "threshold_pct": threshold_pct,
            "effective_pct": _effective(readings, subject),
            "beneficial_owners": owners,
            "blocked": {regime: verdict for regime, (verdict, _) in verdicts.items()},
            "blocked_paths": {regime: paths for regime, (_, paths) in verdicts.items() if paths},
            "loops": tuple(map(tuple, loops)),
            "over_allocated": _over_allocated(readings.least, holdings),
            "unexplained_pct": _unexplained(readings),
            "senior_manager_fallback": not (unseen or owners["eu"] or subject_is_listed),
        }
    )
    return analysed.model_copy(update={"notes": (*graph.notes, *_notes(analysed))})


def _notes(ownership: Ownership) -> Iterator[str]:
    names = ownership.names()
    for loop in ownership.loops:
        yield describe_loop(loop, names)
    for party in ownership.over_allocated:
        yield f"The holdings filed for {names[party]} come to more than 100%."
    if rest := ownership.unexplained_pct.get(str(ownership.subject)):
        yield f"Up to {rest[1]:.4g}% of the company may belong to holders who are not on record."
    if ownership.senior_manager_fallback:
        yield "No beneficial owner was identified: record that, and identify all senior managing officials."


def describe_loop(loop: tuple[str, ...], names: Mapping[str, str]) -> str:
    more = f" and {len(loop) - 5} more" if len(loop) > 5 else ""
    return f"Circular ownership: a loop runs through {', '.join(names[party] for party in loop[:5])}{more}."


def _is_closed(loop: list[str], holders: dict[str, list[str]], graph: Ownership) -> bool:
    explained = {end.party for end in graph.ends}
    return explained.isdisjoint(loop) and {owner for party in loop for owner in holders[party]} <= set(loop)


def _effective(readings: Readings, subject: str) -> dict[str, tuple[float, float]]:
    least, most = (reading.interests_in(subject)[0] for reading in readings)
    return {
        party: _shown(least.get(party, ZERO), most.get(party, ZERO))
        for party in most | least
        if party != subject
    }


def _unexplained(readings: Readings) -> dict[str, tuple[float, float]]:
    def rest(reading: Reading, company: str) -> Decimal:
        return max(WHOLE - sum(stake.shares for stake in reading.holders[company].values()), ZERO)

    return {
        company: _shown(rest(readings.most, company), rest(readings.least, company))
        for company in readings.most.holders
        if rest(readings.least, company) > _ROUNDING_PCT and rest(readings.most, company) < WHOLE
    }


def _over_allocated(least: Reading, holdings: list[Holding]) -> tuple[str, ...]:
    # Each trustee or partner is filed with the whole of a joint holding, so theirs do not add.
    filed = adjacency(
        (holding.owned, holding.owner)
        for holding in holdings
        if holding.basis == "register" and holding.directness != "indirect" and not holding.via
    )

    banded = {holding.owned for holding in holdings if holding.min_pct != holding.max_pct}
    voted = {holding.owned for holding in holdings if holding.interest == "votes"}

    def exceeds(company: str) -> bool:
        stakes = [least.holders[company][owner] for owner in set(filed[company])]
        shares, votes = sum(stake.shares for stake in stakes), sum(stake.votes for stake in stakes)
        return max(shares, votes if company in voted else 0) > WHOLE + (
            0 if company in banded else _ROUNDING_PCT
        )

    return tuple(filter(exceeds, filed))


def _shown(one: Decimal, other: Decimal) -> tuple[float, float]:
    low, high = sorted((round(float(one), 10), round(float(other), 10)))
    return low, high
