"""What entries do to a customer, in words: beforehand from a dry run, and afterwards from the record."""

from collections.abc import Sequence

from kyb.domain.customer.forecast import Forecast
from kyb.domain.customer.review import Effects
from kyb.dossier.wording import phrase

_PAST = {"make": "made", "open": "opened", "close": "closed", "leave": "left", "void": "voided"}
_STATUSES = {"applicant": "an applicant again"}


def will_do(forecast: Forecast) -> str:
    if forecast.refusal:
        return forecast.refusal
    if forecast.needs_two:
        ground = phrase(forecast.needs_two, "four_eyes")
        return f"This will be only a proposal. {ground} takes two people."
    clauses = [f"{verb} {rest}" for verb, rest in _clauses(forecast.effects)]
    return f"This will {_joined(clauses)}." if clauses else ""


def did(effects: Sequence[Effects | None]) -> str:
    clauses = [f"{_PAST[verb]} {rest}" for verb, rest in _clauses([each for each in effects if each])]
    return f"This {_joined(clauses)}." if clauses else ""


def _clauses(effects: Sequence[Effects]) -> list[tuple[str, str]]:
    if not effects:
        return []
    last, clauses = effects[-1], []
    if any(each.opened_case for each in effects):
        clauses.append(("open", "a case"))
    elif any(each.closed_case_id for each in effects):
        clauses.append(("close", "the case"))
    elif last.open_concerns is not None and any(each.ended_concerns for each in effects):
        left = {0: "nothing", 1: "1 concern"}.get(last.open_concerns, f"{last.open_concerns} concerns")
        clauses.append(("leave", f"{left} open"))
    if any(each.changed_status for each in effects):
        clauses.append(("make", f"the customer {_STATUSES.get(last.status, last.status)}"))
    clauses += [("void", f"proposal {number}") for each in effects for number in each.voided]
    return clauses


def _joined(clauses: Sequence[str]) -> str:
    *earlier, last = clauses
    return f"{', '.join(earlier)} and {last}" if earlier else last
