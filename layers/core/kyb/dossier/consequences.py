"""What entries do to a customer, in words: beforehand from a dry run, and afterwards from the record."""

from collections.abc import Sequence

from kyb.domain.customer.forecast import Forecast
from kyb.domain.customer.review import Effects
from kyb.dossier.wording import phrase

_PAST = {"make": "made", "leave": "left", "close": "closed"}
"""Any other verb takes `ed`."""
_STATUSES = {"applicant": ("make", "an applicant again"), "active": ("make", "active")}


def will_do(forecast: Forecast, subject: str = "This") -> str:
    if forecast.refusal:
        return forecast.refusal
    if forecast.needs_two:
        ground = phrase(forecast.needs_two, "four_eyes")
        return f"{subject} will be only a proposal. {ground} takes two people."
    clauses = [f"{verb} {rest}" for verb, rest in _clauses(forecast.effects)]
    return f"{subject} will {_joined(clauses)}." if clauses else ""


def did(effects: Sequence[Effects | None]) -> str:
    recorded = [each for each in effects if each]
    clauses = [f"{_PAST.get(verb, verb + 'ed')} {rest}" for verb, rest in _clauses(recorded)]
    return f"This {_joined(clauses)}." if clauses else ""


def _clauses(effects: Sequence[Effects]) -> list[tuple[str, str]]:
    if not effects:
        return []
    last, clauses = effects[-1], []
    if accepted := sum(each.accepted_concerns for each in effects):
        clauses.append(("accept", _concerns(accepted)))
    if any(each.opened_case for each in effects):
        clauses.append(("open", "a case"))
    elif any(each.closed_case_id for each in effects):
        clauses.append(("close", "the case"))
    elif last.open_concerns is not None and any(each.ended_concerns for each in effects):
        clauses.append(("leave", f"{_concerns(last.open_concerns)} open"))
    if any(each.escalated for each in effects):
        clauses.append(("hand", "the case to an approver"))
    if any(each.changed_status for each in effects):
        verb, status = _STATUSES.get(last.status, ("leave", last.status))
        clauses.append((verb, f"the customer {status}"))
    clauses += [("void", f"proposal {number}") for each in effects for number in each.voided]
    return clauses


def _concerns(count: int) -> str:
    return {0: "nothing", 1: "1 concern"}.get(count, f"{count} concerns")


def _joined(clauses: Sequence[str]) -> str:
    *earlier, last = clauses
    return f"{', '.join(earlier)} and {last}" if earlier else last
