"""What is known of a customer, and what people have decided about it."""

from datetime import datetime

from kyb.domain.customer.asking import OpenLink
from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.concerns import CaseReason, SeenHit
from kyb.domain.customer.dismissal import Dismissal, dismissal_of
from kyb.domain.customer.identity import is_same_company, traders_birth_date
from kyb.domain.customer.imported import Import
from kyb.domain.customer.review import Clearance, Decision
from kyb.domain.customer.summary import CustomerSummary
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.customer.verification import Verification
from kyb.domain.run import kinds
from kyb.domain.run.reasons import Code
from kyb.domain.run.request import Business, DeclaredParty, Request
from kyb.domain.run.result import Registration
from kyb.domain.run.screening import ListVersion
from kyb.domain.value import Value

DECLARED_FIELDS = ("people", "trading_names", "entity_kind", "ends", "business")


class LastScreened(Value):
    """By a run, or by one of monitoring's passes."""

    at: datetime
    lists: tuple[ListVersion, ...]
    run_id: str | None = None
    pass_id: str | None = None


class CustomerDetails(CustomerSummary):
    """What the rules work on and the API shows alike."""

    company: Registration | None = None
    """None until a register has identified it."""
    people: tuple[DeclaredParty, ...] = ()
    entity_kind: kinds.EntityKind = "company"
    """As declared. A run's ownership has the register's word for it."""
    ends: kinds.Ending | None = None
    business: Business | None = None
    trading_names: tuple[str, ...] = ()
    documents: tuple[Attachment, ...] = ()
    link: OpenLink | None = None
    """The one that waits for an answer. It may have expired."""
    verification: Verification | None = None
    lapse: str | None = None
    """Why the last verification no longer stands."""
    clearances: tuple[Clearance, ...] = ()
    """Those that have not been withdrawn."""
    dismissals: tuple[Dismissal, ...] = ()
    """Those whose findings have not been reinstated."""
    rejection: Decision | None = None
    """Until it is overturned."""
    true_matches: tuple[TrueMatch, ...] = ()
    """While there is one, the customer is restricted."""
    closed_at: datetime | None = None
    """When the relationship was ended, until it is reopened."""
    last_screened: LastScreened | None = None
    imported: Import | None = None

    @property
    def subject(self) -> Registration:
        return super().subject.model_copy(update={"born": traders_birth_date(self.entity_kind, self.people)})

    @property
    def can_be_verified(self) -> bool:
        """It has declared somebody, or why there is nobody."""
        return bool(self.people or self.ends or kinds.kind(self.entity_kind).ends)

    def changed_by(self, request: Request, subject: Registration) -> dict[str, object]:
        """The declared fields that a request about this subject replaces. The rest are inherited."""
        changes: dict[str, object] = {}
        if self.name and not is_same_company(self.subject, subject):
            changes = {"entity_kind": "company", "ends": None}
        elif self.people and request.people and request.people != self.people:
            # It said why there was nobody besides the earlier people.
            changes = {"ends": None}
        stated = request.model_dump(include=set(DECLARED_FIELDS), exclude_defaults=True)
        return changes | {field: getattr(request, field) for field, value in stated.items() if value}

    @property
    def was_rated_high(self) -> bool:
        """By a person or an import, for reasons that no run can see."""
        return self.rating.level == "high" and self.rating.set_by is not None

    @property
    def is_barred(self) -> bool:
        """Whoever is linked to it should know."""
        return bool(self.rejection or self.true_matches)

    @property
    def own_true_matches(self) -> list[TrueMatch]:
        """Without the copies of those that were confirmed under another reference."""
        return [match for match in self.true_matches if match.customer_id == self.customer_id]

    def true_match_of(self, hit_id: str | None) -> TrueMatch | None:
        return next((match for match in self.true_matches if match.hit_id == hit_id), None)

    def clearance_of(self, bases: tuple[str, ...] | set[str]) -> Clearance | None:
        """The clearance that stands for a hit with these bases."""
        return next((it for it in reversed(self.clearances) if it.basis in bases), None)

    def is_cleared(self, hit: SeenHit) -> bool:
        return self.clearance_of(hit.bases) is not None

    def is_decided(self, hit: SeenHit) -> bool:
        return self.is_cleared(hit) or self.true_match_of(hit.hit_id) is not None

    def has_fallen(self, reason: CaseReason) -> bool:
        """Whether all that it rests on has been cleared, confirmed or dismissed."""
        if dismissal_of(reason.seen_finding, self.dismissals):
            return True
        if reason.code == Code.true_match:
            return self.true_match_of(reason.about) is not None
        if reason.code == Code.true_match_delisted:
            return self.true_match_of(reason.about) is None
        return bool(reason.hits) and all(map(self.is_decided, reason.hits))
