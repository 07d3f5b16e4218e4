"""Approves many clear cases at once, for a firm in which a person accepts every customer."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from kyb.customers.decide import decide
from kyb.customers.find import stored_case
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.sent import Acceptance, NewAcceptance, NewDecision
from kyb.domain.customer.summary import Case
from kyb.domain.errors import AwaitsSecondPerson, BadInput, BadSetting, Conflict, Forbidden
from kyb.storage import timeline

# Each takes some twenty calls to AWS, and the API has 29 seconds for all.
CASES_AT_ONCE = 10


def accept(actor: Actor, sent: NewAcceptance) -> Acceptance:
    """Each case is approved or refused by itself, so one that has gained a reason holds up no other."""
    actor.require("analyst")
    with ThreadPoolExecutor(CASES_AT_ONCE) as pool:
        attempts = {
            case_id: pool.submit(copy_context().run, _accept, actor, case_id, sent)
            for case_id in dict.fromkeys(sent.case_ids)
        }
    approved, refused = [], {}
    for case_id, attempt in attempts.items():
        try:
            attempt.result()
            approved.append(case_id)
        except BadSetting:
            raise
        except (BadInput, Forbidden, AwaitsSecondPerson) as error:
            refused[case_id] = str(error)
    return Acceptance(approved=tuple(approved), refused=refused)


def _accept(actor: Actor, case_id: str, sent: NewAcceptance) -> None:
    case = stored_case(case_id)
    if case.state == "closed" and _has_approved(actor, case, sent.reason):
        return
    if case.state != "open":
        raise Conflict(f"It is {case.state}.")
    if case.reasons:
        raise Conflict(f"It is not clear ({', '.join(case.reasons)}), so it must be decided by itself.")
    seen = sent.last_entries.get(case_id, case.last_entry)
    decide(
        actor, str(case.latest_run_id), NewDecision(decision="approve", reason=sent.reason, last_entry=seen)
    )


def _has_approved(actor: Actor, case: Case, reason: str) -> bool:
    """A double click sends the same approval twice."""
    last = timeline.entry(case.customer_id, case.last_entry)
    return isinstance(last, Decided) and (last.decision, last.by, last.reason) == (
        "approve",
        actor.id,
        reason,
    )
