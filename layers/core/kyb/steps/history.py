"""Where a run meets its customer: what the past adds to its verdict, and its entry."""

from kyb.domain.customer.concerns import SeenHit, case_reasons
from kyb.domain.customer.history import correction_reasons, history_reasons, matches_of_twins, twin_reasons
from kyb.domain.customer.identity import is_same_company, is_surely_same_company, subject_of
from kyb.domain.customer.owners import holders
from kyb.domain.customer.review import Clearance
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.state import Customer
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.lookup import Missing
from kyb.domain.run.changes import changes_between
from kyb.domain.run.policy import Policy
from kyb.domain.run.profile import Profile
from kyb.domain.run.rating import rate
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason
from kyb.domain.run.result import Registration, Result
from kyb.settings import has_sign_in
from kyb.sources.declared import registries_among
from kyb.steps.discrepancies import discrepancies
from kyb.steps.twins import reasons_from_owners
from kyb.storage import timeline, under_way
from kyb.storage.belonging import twins
from kyb.storage.documents import BOUND_RUN, DIRECT_OWNERS, OFFICERS, RESULT, RUN, WATCH_NEWS, WatchNews
from kyb.storage.folder import Folder
from kyb.storage.linked import link_reasons
from kyb.storage.review_documents import CLEARANCE


def reasons_from_history(folder: Folder, customer: Customer, result: Result, policy: Policy) -> list[Reason]:
    entry = run_entry(folder, result, customer, policy)
    if customer.runs is None:
        customer = customer.model_copy(update={"is_demo": result.request.is_demo})
    just_declared = under_way.declared_besides(customer.customer_id, result.run_id)
    mistaken_id = folder.require(RUN).corrects
    reasons = [
        *(correction_reasons(timeline.load(mistaken_id)) if mistaken_id else ()),
        *history_reasons(customer, entry, just_declared),
        *twin_reasons(customer, entry, twins(customer, entry.subject, with_news=True)),
        *reasons_from_owners(customer, result),
        *discrepancies(customer, result),
        *link_reasons(customer, entry.subject, result),
    ]
    if customer.imported:
        reasons += list(customer.imported.reasons_besides([*entry.reasons, *reasons]))
    return reasons


def comparison(customer: Customer, result: Result) -> dict[str, object]:
    """Against the customer's last completed run."""
    marks = customer.runs
    if marks is None or result.status != "completed":
        return {}
    # A recheck that was spared its research has no findings to compare with.
    last = marks.completed_in_full if result.research.researcher else marks.completed
    if last is None or last.started_at >= result.created_at:
        return {}
    changes = changes_between(Folder(last.run_id).require(RESULT), result)
    return {"compared_with": last.run_id, "changes": changes}


def run_entry(folder: Folder, result: Result, customer: Customer, policy: Policy) -> RunEnded:
    run, news = folder.require(RUN), folder.get(WATCH_NEWS) or WatchNews()
    bound, company = folder.get(BOUND_RUN) or run, Registration.of(result.company)
    parties = (*result.ownership.parties, *result.officers, *result.ownership.associates)
    is_older = customer.runs is not None and run.created_at < customer.runs.latest.started_at
    is_another = bool(customer.company and company and not is_same_company(customer.company, company))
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
        company=company,
        reasons=case_reasons(result),
        hits=tuple(SeenHit.of(hit, run.run_id) for hit in result.screening.hits),
        delisted=news.delisted if parties else (),
        owners=holders(result) if result.company or bound.verification or customer.imported else {},
        parties=tuple(dict.fromkeys(party.bare() for party in parties)),
        remembered=news.remembered if parties else (),
        typed=news.typed,
        also_named=_former_people(folder),
        lists=result.screening.lists,
        researched=result.research.researcher is not None,
        needs_acceptance=policy.decisions.acceptance == "person",
        is_unseconded="approve_high_risk" in policy.four_eyes.demanded(has_sign_in()),
        rating=rate(Profile.of(result), policy.rating),
        verification=bound.verification,
        reference_holder=bound.reference_holder,
        true_matches=_true_matches(result, customer),
        imported_clearances=_imported_clearances(folder, customer),
        asked_official_register=_asked_official_register(result),
        is_overtaken=is_older or is_another,
    )


def _true_matches(result: Result, customer: Customer) -> tuple[TrueMatch, ...]:
    """Where either could be any of several namesakes, the run only gives the reason."""
    named = (reason.about for reason in result.assessment.reasons if reason.code == Code.true_match)
    if result.status == "needs_input" or all(map(customer.true_match_of, named)):
        return ()
    customer = customer.model_copy(update={"is_demo": result.request.is_demo})
    subject = subject_of(result.request, Registration.of(result.company))
    others = (twin for twin in twins(customer, subject, with_news=True) if not twin.is_ambiguous)
    certain = (twin for twin in others if is_surely_same_company(twin.subject, subject))
    return matches_of_twins(customer, certain)


def _imported_clearances(folder: Folder, customer: Customer) -> tuple[Clearance, ...]:
    if not (customer.imported and customer.imported.cleared_hits):
        return ()
    return tuple(each for each in folder.all(CLEARANCE) if each not in customer.clearances)


def _asked_official_register(result: Result) -> bool:
    answered = {row.source for row in result.coverage if row.status == "checked"}
    asked = (kind for kind in registries_among(answered) if kind.standing == "official")
    return any(kind.covers(result.request.country, "legal_entity_data") for kind in asked)


def _former_people(folder: Folder) -> tuple[str, ...]:
    officers, owners = folder.get(OFFICERS), folder.get(DIRECT_OWNERS)
    answers = (*([officers.root] if officers else ()), *(owners.answers if owners else ()))
    former = (party for answer in answers if not isinstance(answer, Missing) for party in answer.former)
    return tuple(sorted({party.name for party in former if party.kind != "company"}))
