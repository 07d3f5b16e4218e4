"""What is left to do for a customer: one row for each open concern, and one for each party's hits."""

from collections.abc import Mapping
from dataclasses import dataclass

from kyb.domain.customer.concerns import Concern, SeenHit, hits_by_party
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import Proposal
from kyb.domain.run.finding import Finding
from kyb.domain.run.reasons import Trait
from kyb.domain.run.result import Result
from kyb.domain.run.same_party import by_listed_party
from kyb.domain.run.screening import Hit
from kyb.ownership.wording import describe_holding


@dataclass(frozen=True)
class Row:
    concern: Concern
    """Of a party's, the worst."""
    run_id: str
    result: Result | None
    """None where it was not read."""
    hits: tuple[SeenHit, ...] = ()
    proposals: tuple[Proposal, ...] = ()

    @property
    def finding(self) -> Finding | None:
        seen = self.concern.seen_finding
        return self.result.research.finding(seen.id) if self.result and seen else None

    @property
    def ties(self) -> list[str]:
        """What the party of these hits is to the company."""
        hit = self.evidence(self.hits[0]) if self.hits else None
        if hit is None or self.result is None:
            return []
        ownership, names = self.result.ownership, self.result.ownership.names()
        ties = [officer.role.capitalize() for officer in self.result.officers if officer.id == hit.party]
        held = [holding for holding in ownership.holdings if holding.owner == hit.party]
        for owned in dict.fromkeys(holding.owned for holding in held):
            stakes = ", ".join(describe_holding(holding) for holding in held if holding.owned == owned)
            where = "" if owned == ownership.subject else f" in {names[owned]}"
            ties.append(f"Holds {stakes}{where}")
        return ties

    @property
    def listed_parties(self) -> list[list[SeenHit]]:
        """The hits, with those together that are plainly on one party whom several lists carry."""
        seen = {hit.hit_id: hit for hit in self.hits}
        groups = by_listed_party(filter(None, map(self.evidence, self.hits)))
        together = [[seen.pop(hit.id) for hit in group] for group in groups]
        return [*together, *([unread] for unread in seen.values())]

    def evidence(self, seen: SeenHit) -> Hit | None:
        hits = self.result.screening.hits if self.result else ()
        return next((hit for hit in hits if hit.id == seen.hit_id), None)


def open_rows(customer: CustomerRecord, results: Mapping[str, Result]) -> list[Row]:
    """Worst first."""
    still_open = [concern for concern in customer.concerns if concern.is_open]
    parties = hits_by_party(still_open, customer.is_decided)
    rows = []
    for concern in still_open:
        if not (concern.kind.has(Trait.HIT) and concern.hits):
            finding_id = concern.seen_finding.id if concern.seen_finding else None
            proposals = tuple(it for it in customer.proposals if finding_id and it.finding_id == finding_id)
            rows.append(Row(concern, concern.last_run_id, results.get(concern.last_run_id), (), proposals))
            continue
        for hits in [hits for hits in parties if any(hit in concern.hits for hit in hits)]:
            parties.remove(hits)
            rows.append(_party_row(customer, concern, hits, results))
    # An owner's hit that has no concern of its own must still be there to clear.
    for hits in parties:
        concern = next(concern for concern in still_open if hits[0] in concern.hits)
        rows.append(_party_row(customer, concern, hits, results))
    return rows


def runs_with_evidence(customer: CustomerRecord) -> list[str]:
    """Those of the worst concerns first."""
    return list(dict.fromkeys(row.run_id for row in open_rows(customer, {})))


def _party_row(
    customer: CustomerRecord, concern: Concern, hits: list[SeenHit], results: Mapping[str, Result]
) -> Row:
    run_id, hit_ids = hits[0].run_id, [hit.hit_id for hit in hits]
    proposals = tuple(it for it in customer.proposals if it.hit_id in hit_ids and it.run_id == run_id)
    return Row(concern, run_id, results.get(run_id), tuple(hits), proposals)
