"""How a case is opened, changed and closed. `case_rules` says when."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, get_args

from kyb.domain.customer.run_record import CaseReason
from kyb.domain.customer.state import Case, Customer, Named, case_id
from kyb.domain.run.policy import Risk, severity
from kyb.domain.run.result import Cause


def with_reasons(customer: Customer, reasons: Iterable[CaseReason]) -> Customer:
    """A reason that is open already keeps its first run, and takes on the hits that it lacked."""
    unresolved = {reason.key: reason for reason in customer.unresolved}
    for reason in reasons:
        first = unresolved.get(reason.key, reason)
        hits = {(hit.hit_id, hit.bases): hit for hit in (*first.hits, *reason.hits)}
        unresolved[reason.key] = reason.model_copy(update={"run_id": first.run_id, "hits": (*hits.values(),)})
    ranked = sorted(
        unresolved.values(), key=lambda reason: severity(reason.outcome, reason.risk), reverse=True
    )
    return customer.but(unresolved=tuple(ranked))


def joined(customer: Customer, run_id: str, cause: Cause, at: datetime) -> Customer:
    """Rule 2: the run joins the open case, or opens one."""
    if case := customer.open_case:
        return changed(customer, run_ids=tuple(dict.fromkeys((*case.run_ids, run_id))))
    case = Case(
        case_id=case_id(customer.customer_id, len(customer.cases) + 1),
        customer_id=customer.customer_id,
        cause=cause,
        run_ids=tuple(dict.fromkeys((*(reason.run_id for reason in customer.unresolved), run_id))),
        opened_at=at,
    )
    return customer.but(cases=(*customer.cases, case), open_case_id=case.case_id)


def changed(customer: Customer, **changes: Any) -> Customer:
    case = customer.open_case
    return customer.but(cases=(*customer.cases[:-1], case.but(**changes))) if case else customer


def closed(customer: Customer, at: datetime) -> Customer:
    """It keeps the reasons that it last had."""
    last = changed(customer, state="closed", closed_at=at, last_entry=customer.last_entry, proposals=())
    return last.but(open_case_id=None)


def refreshed(customer: Customer) -> Customer:
    """Rule 2: the open case ranks by its worst unresolved reason, from any of its runs."""
    reasons = customer.unresolved
    risks: list[Risk] = ["low", *(reason.risk for reason in reasons)]
    return changed(
        customer,
        **{field: getattr(customer, field) for field in Named.model_fields},
        outcome=reasons[0].outcome if reasons else "clear",
        risk=max(risks, key=get_args(Risk).index),
        reasons=tuple(dict.fromkeys(reason.code for reason in reasons)),
    )
