"""Where a run meets its customer: the clearances that it enjoys, what the past adds, and its entry."""

from collections.abc import Iterable

from kyb.domain.customer.case_rules import history_reasons
from kyb.domain.customer.review import Clearance
from kyb.domain.customer.run_record import case_reasons, holders, seen_hits
from kyb.domain.customer.sameness import is_another_company
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import RunEnded
from kyb.domain.lookup import Missing
from kyb.domain.run.changes import changes_between
from kyb.domain.run.policy import Policy
from kyb.domain.run.rating import rate
from kyb.domain.run.report import Reason
from kyb.domain.run.result import Registration, Result
from kyb.storage import timeline
from kyb.storage.belonging import customer_id_of, same_company_elsewhere
from kyb.storage.documents import BOUND_RUN, DELISTED, DIRECT_OWNERS, OFFICERS, RESULT, RUN
from kyb.storage.folder import Folder


def standing_clearances(customer: Customer, company: Registration | None) -> list[Clearance]:
    if is_another_company(customer.company, company):
        return []
    return list(customer.clearances)


def reasons_from_history(customer: Customer, result: Result, policy: Policy) -> Iterable[Reason]:
    entry = run_entry(result, policy)
    elsewhere = same_company_elsewhere(customer.customer_id, entry.request, entry.company)
    return history_reasons(customer, entry, elsewhere)


def comparison(customer: Customer, result: Result) -> dict[str, object]:
    """Against the customer's last completed run, unless that was about another company."""
    completed = [run for run in customer.runs.values() if run.status == "completed"]
    earlier = [run for run in completed if run.started_at < result.created_at]
    if result.research.researcher:
        # A recheck that was spared its research has no findings to compare with.
        earlier = [run for run in earlier if run.researched or run.cause != "recheck"]
    if result.status != "completed" or not earlier:
        return {}
    last = max(earlier, key=lambda run: run.started_at)
    if is_another_company(last.company or customer.company, Registration.of(result.company)):
        return {}
    changes = changes_between(Folder(last.run_id).require(RESULT), result)
    return {"compared_with": last.run_id, "changes": changes}


def enter(result: Result, policy: Policy) -> Customer:
    """Puts a finished run on its customer's timeline, once, which may open, join or close a case."""
    return timeline.append(
        customer_id_of(result),
        lambda customer: None if result.run_id in customer.run_ids else run_entry(result, policy),
    )


def run_entry(result: Result, policy: Policy) -> RunEnded:
    folder = Folder(result.run_id)
    run, delisted = folder.require(RUN), folder.get(DELISTED)
    parties = (*result.ownership.parties, *result.officers, *result.ownership.associates)
    return RunEnded(
        at=result.finished_at or result.created_at,
        by=run.requested_by or "unknown",
        by_name=run.requested_by_name,
        run_id=run.run_id,
        cause=run.cause,
        started_at=run.created_at,
        request=run.request,
        status=result.status,
        outcome=result.assessment.outcome,
        risk=result.assessment.risk,
        company=Registration.of(result.company),
        reasons=case_reasons(result),
        hits=seen_hits(result),
        delisted=delisted.root if delisted else (),
        owners=holders(result) if result.company else {},
        parties=tuple(dict.fromkeys(party.bare() for party in parties)),
        also_named=_former_people(folder),
        lists=result.screening.lists,
        researched=result.research.researcher is not None,
        needs_acceptance=policy.decisions.acceptance == "person",
        rating=rate(result, policy.rating),
        verification=(folder.get(BOUND_RUN) or run).verification,
    )


def _former_people(folder: Folder) -> tuple[str, ...]:
    officers, owners = folder.get(OFFICERS), folder.get(DIRECT_OWNERS)
    answers = (*([officers.root] if officers else ()), *(owners.answers if owners else ()))
    former = (party for answer in answers if not isinstance(answer, Missing) for party in answer.former)
    return tuple(sorted({party.name for party in former if party.kind != "company"}))
