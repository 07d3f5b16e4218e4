"""What monitoring's runs and a person's rating do to a customer. `case_rules` calls these as it folds."""

from datetime import date, datetime

from kyb.domain.customer import cases
from kyb.domain.customer.run_record import CaseReason
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Rated, Released, RunEnded
from kyb.domain.run.party import Party

_NEVER_HELD = (
    "sanctions_confirmed",
    "sanctions_potential",
    "sanctions_flagged_by_register",
    "blocked_by_ownership",
    "possibly_blocked_by_ownership",
)
# A register that has gone silent about people gives one of these.
_SILENCES = (
    "controller_unknown",
    "no_director",
    "officers_incomplete",
    "ownership_declared_only",
    "ownership_gap",
    "ownership_not_covered",
)


def watched_parties(customer: Customer, run: RunEnded) -> tuple[Party, ...]:
    """Those of the run. Whoever an outage or a silence may be hiding is still watched too."""
    is_silent = any(it.code in _SILENCES and it.key not in customer.accepted for it in run.reasons)
    has_lost_company = run.company is None and customer.company is not None
    if run.had_outage or is_silent or has_lost_company:
        return tuple(dict.fromkeys((*run.parties, *customer.parties)))
    return run.parties


def reviewed_on(customer: Customer, run: RunEnded) -> date:
    """A review that met an outage, or that another run overtook, is still due."""
    is_review = run.cause == "periodic_review" and run.run_id == customer.latest_run_id
    if customer.reviewed_on is None or (is_review and not run.had_outage):
        return run.started_at.date()
    return customer.reviewed_on


def leaves_case_alone(before: Customer, after: Customer, run: RunEnded) -> bool:
    """A recheck with nothing to add stays out of the open case, and a scheduled run opens none by itself.

    Its pass opens the case, once it knows that this is not one of very many.
    """
    if after.open_case:
        return run.cause == "recheck" and _keys(before.unresolved) == _keys(after.unresolved)
    is_scheduled = run.cause in ("recheck", "periodic_review") and after.is_watched
    is_urgent = any(reason.code in _NEVER_HELD for reason in after.unresolved)
    return is_scheduled and bool(after.unresolved) and not is_urgent


def with_hold(customer: Customer, at: datetime) -> Customer:
    is_held = customer.is_watched and bool(customer.unresolved) and customer.open_case is None
    return customer.but(held_since=(customer.held_since or at) if is_held else None)


def released(customer: Customer, entry: Released) -> Customer:
    """What a periodic review found is never dismissed, since nothing would find it again."""
    runs = customer.runs
    if entry.dismissed:
        of_reviews = (it for it in customer.unresolved if runs[it.run_id].cause == "periodic_review")
        customer = customer.but(unresolved=tuple(of_reviews))
    if not customer.unresolved:
        return customer
    cause = runs[customer.unresolved[0].run_id].cause
    return cases.joined(customer, str(customer.latest_run_id), cause, entry.at)


def rated(customer: Customer, entry: Rated) -> Customer:
    chosen = {"level": entry.level, "set_by": entry.by_name or entry.by, "reason": entry.reason}
    return customer.but(rating=customer.rating.model_copy(update=chosen))


def _keys(reasons: tuple[CaseReason, ...]) -> set[str]:
    return {reason.key for reason in reasons}
