"""Clearances that were made for the same party at another customer. They are offered, and never applied."""

from collections.abc import Iterator

from kyb.customers.runs import finished_run
from kyb.domain.customer.record import OfferedClearance
from kyb.domain.customer.review import clearance_bases
from kyb.domain.customer.state import Customer
from kyb.domain.customer.ties import Tie, party_ties
from kyb.domain.run.result import Result
from kyb.domain.run.screening import Hit
from kyb.storage import tie_index, timeline
from kyb.storage.documents import RESULT
from kyb.storage.folder import Folder


def offered_clearances(run_id: str) -> list[OfferedClearance]:
    """The newest for each hit that is still open. The entry must be just as it was when it was cleared."""
    finished = finished_run(run_id)
    customer = timeline.load(finished.customer_id)
    waiting = [
        hit
        for hit in finished.result.screening.hits
        if hit.is_open and not (customer.clearance_of(clearance_bases(hit)) or customer.true_match_of(hit.id))
    ]
    ties = {hit.id: _identity(finished.result, hit) for hit in waiting}
    sharing = tie_index.sharing(customer, [tie for own in ties.values() for tie in own], "first")
    others = [timeline.load(other_id) for other_id in sharing]
    # An entry that anyone has found to be a true match is for a person to look at afresh.
    disputed = {(match.list, match.entry_id) for other in others for match in other.true_matches}
    offers = [
        offer
        for other in others
        for offer in _offers(other, [it for it in waiting if (it.list, it.entry_id) not in disputed], ties)
    ]
    return list({offer.hit_id: offer for offer in sorted(offers, key=lambda offer: offer.at)}.values())


def _offers(other: Customer, waiting: list[Hit], ties: dict[str, list[Tie]]) -> Iterator[OfferedClearance]:
    for clearance in other.clearances if waiting else ():
        result = Folder(clearance.run_id).require(RESULT)
        cleared = next(hit for hit in result.screening.hits if hit.id == clearance.hit_id)
        theirs = _identity(result, cleared)
        for hit in waiting:
            is_same_party = any(
                own.key == it.key and own.is_same(it) for own in ties[hit.id] for it in theirs
            )
            if is_same_party and (hit.list, hit.entry_hash) == (cleared.list, cleared.entry_hash):
                yield OfferedClearance(
                    **clearance.model_dump(include={"reason", "by", "by_name", "at"}),
                    hit_id=hit.id,
                    customer_id=other.customer_id,
                    reference=other.reference,
                    name=other.name,
                )


def _identity(result: Result, hit: Hit) -> list[Tie]:
    """Empty for a party that has a name and nothing more."""
    parties = (*result.ownership.parties, *result.officers, *result.ownership.associates)
    return [tie for it in parties if it.id == hit.party for tie in party_ties(it) if tie.kind != "name"]
