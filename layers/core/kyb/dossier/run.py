"""What a finished run's page shows."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import get_args

from jinja2 import Template

from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.findings import Dismissed, Reinstated
from kyb.domain.customer.acts.hits import Cleared, Withdrawn
from kyb.domain.customer.acts.team import Declined, Proposed
from kyb.domain.customer.concerns import CaseReason, SeenHit
from kyb.domain.customer.dismissal import Dismissal, SeenFinding, dismissal_of
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.record import CustomerRecord, Review
from kyb.domain.customer.review import Clearance, clearance_bases
from kyb.domain.run.finding import Finding
from kyb.domain.run.logs import Calls
from kyb.domain.run.ownership import Holding
from kyb.domain.run.party import Party
from kyb.domain.run.report import Reason
from kyb.domain.run.result import Result
from kyb.domain.run.screening import Hit, HitStatus
from kyb.domain.run.verdict import Wording, verdict_of
from kyb.dossier.diagram import Diagram, draw
from kyb.dossier.pages import environment
from kyb.dossier.standing import Standing
from kyb.dossier.support import replies_about, reply_stating
from kyb.dossier.timeline import MAX_ALL_REPLIES_CHARS, Step, step_that_returned, timeline

_JUDGEMENTS = (Decided, Cleared, Withdrawn, Dismissed, Reinstated, Proposed, Declined)


def render_dossier(result: Result, review: Review, calls: Calls, customer: CustomerRecord) -> str:
    """A run's page as one HTML file that loads nothing and runs no script."""
    return _template().render(dossier=Dossier(result, review, calls, customer), customer=customer)


@cache
def _template() -> Template:
    return environment().get_template("run.html")


@dataclass(frozen=True)
class Dossier:
    result: Result
    review: Review
    calls: Calls
    customer: CustomerRecord
    all_replies_chars: int = MAX_ALL_REPLIES_CHARS

    @property
    def verdict(self) -> Wording:
        return verdict_of(self.result.status, self.result.assessment.outcome)

    @cached_property
    def standing(self) -> Standing:
        return Standing(self.customer)

    @property
    def is_entered(self) -> bool:
        return self.result.run_id in self.customer.run_ids

    @property
    def is_superseded(self) -> bool:
        return self.is_entered and self.customer.latest_run_id != self.result.run_id

    @cached_property
    def has_moved_on(self) -> bool:
        """Whether this run's verdict would mislead as to where its customer stands."""
        if not self.is_entered:
            return False
        found = {reason.concern_id for reason in self.customer.runs[self.result.run_id].reasons}
        still_open = {reason.concern_id for reason in self.standing.open_reasons}
        return self.is_superseded or self.standing.wording != self.verdict or found != still_open

    def hits_behind(self, reason: Reason) -> list[SeenHit]:
        return [hit for kept in self._as_kept(reason) for hit in kept.hits]

    def has_fallen(self, reason: Reason) -> bool:
        """Whether what one of this run's reasons rests on has been cleared or dismissed since."""
        return any(self.customer.has_fallen(kept) for kept in self._as_kept(reason))

    def _as_kept(self, reason: Reason) -> list[CaseReason]:
        kept = self.customer.runs[self.result.run_id].reasons if self.is_entered else ()
        return [each for each in kept if each.message == reason.message]

    def dismissal(self, finding: Finding) -> Dismissal | None:
        """The one that stands today."""
        return dismissal_of(SeenFinding.of(finding), self.customer.dismissals)

    @cached_property
    def acts(self) -> list[Entry]:
        """What people decided, cleared or dismissed for this customer, on any run."""
        return [entry for entry in self.customer.timeline if isinstance(entry, _JUDGEMENTS)]

    @cached_property
    def hits(self) -> list[Hit]:
        return sorted(self.result.screening.hits, key=lambda hit: get_args(HitStatus).index(hit.status))

    @cached_property
    def open_hits(self) -> list[Hit]:
        return [hit for hit in self.hits if hit.is_open]

    @property
    def uncleared_hits(self) -> list[Hit]:
        """As they stand today."""
        return [hit for hit in self.hits if hit.status != "discounted" and not self.clearance(hit)]

    @cached_property
    def diagram(self) -> Diagram | None:
        return draw(self.result.ownership, self.open_hits)

    @cached_property
    def steps(self) -> list[Step]:
        return timeline(self.calls, self.all_replies_chars)

    def step_for(self, url: str) -> Step | None:
        return step_that_returned(self.steps, url)

    @cached_property
    def parties(self) -> dict[str, Party]:
        return {party.id: party for party in self.result.ownership.parties}

    @cached_property
    def support(self) -> dict[Holding, Step | None]:
        """The reply that states each holding of a register's."""
        return {
            holding: reply_stating(
                self.steps, holding, self.parties[holding.owner], self.parties[holding.owned]
            )
            for holding in self.result.ownership.holdings
            if holding.basis == "register"
        }

    def chain_of(self, party: str) -> list[Holding]:
        """One holding for each link between a beneficial owner and the company."""
        by_regime = self.result.ownership.beneficial_owners_by_party()[party]
        paths = (path for owner in by_regime.values() for path in owner.paths)
        links = dict.fromkeys(link for path in paths for link in pairwise(path))
        holdings = {
            (holding.owner, holding.owned): holding for holding in reversed(self.result.ownership.holdings)
        }
        return [holdings[link] for link in links if link in holdings]

    def asked_about(self, party: str) -> list[Step]:
        return replies_about(self.steps, self.parties[party])

    def clearance(self, hit: Hit) -> Clearance | None:
        bases = clearance_bases(hit)
        return next((it for it in reversed(self.review.standing_clearances()) if it.basis in bases), None)
