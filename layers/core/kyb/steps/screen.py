"""Screens everyone that the run has found, and freezes the hard facts.

Every failure before this step is caught into it, so it counts on nothing that an earlier step should store.
"""

from collections.abc import Sequence

from kyb.domain.customer.review import clearance_bases
from kyb.domain.customer.state import Customer
from kyb.domain.run.party import Party
from kyb.domain.run.result import Facts, Identity, Registration, Setup
from kyb.domain.run.screening import Screened, Screening
from kyb.domain.value import now
from kyb.screening.library import open_list
from kyb.screening.remote import questions, with_matches
from kyb.screening.screen import screen as screen_lists
from kyb.settings import load_settings
from kyb.steps.context import Context
from kyb.steps.history import standing_clearances
from kyb.steps.match import MATCH_PLAN, MatchPlan, first_positions, store_plan, stored_answers
from kyb.steps.recheck import research_stands, with_remembered
from kyb.steps.trace import stored_walk
from kyb.storage import timeline
from kyb.storage.documents import (
    BANK_ACCOUNT,
    CLEARANCE,
    DELISTED,
    FACTS,
    IDENTITY,
    INTERIM_FACTS,
    SETUP,
    UNANSWERED,
    VAT_STATUS,
)
from kyb.storage.folder import Folder
from kyb.storage.lists import BucketStore
from kyb.verification.facts import Lookups, derive_facts, with_clearances
from kyb.verification.reasons import STEP_FAILED, checked

_NOT_LOOKED_UP = Identity(
    checks=(checked("registration", "inconclusive", "The company's lookup did not finish.", "run_failed"),)
)


def screen(context: Context, *, matched: bool) -> dict[str, object]:
    """With a remote matcher on, it runs twice: to plan the questions, and once they are `matched`."""
    facts = context.folder.get(FACTS) or _screen(context, matched)
    if facts is None:
        positions = first_positions(context.folder.require(MATCH_PLAN))
        return {"run_id": context.run_id, "pending": len(positions), "questions": positions}
    to_research = facts.can_be_researched and not research_stands(context, facts)
    return {"run_id": context.run_id, "pending": 0, "identified": to_research, "turn": 0}


def _screen(context: Context, matched: bool) -> Facts | None:
    """None while there are questions to put to remote matchers."""
    folder = context.folder
    lookups, setup = stored_lookups(context), folder.get(SETUP)
    customer = timeline.load(str(context.run.customer_id))
    parties = with_remembered(lookups.parties, context.run, customer)
    plan = folder.require(MATCH_PLAN) if matched else _plan(parties, lookups, setup)
    answers = stored_answers(folder, plan)
    _note_delistings(folder, customer, plan.on_lists)
    screened = _apply_clearances(
        folder, customer, lookups, with_matches(plan.on_lists, plan.questions, answers)
    )
    facts = derive_facts(lookups, screened, (setup or load_settings()).owner_threshold_pct)
    if plan.questions and not matched:
        folder.put(INTERIM_FACTS, facts)
        store_plan(folder, plan)
        return None
    # Coverage is read from the log, which knows nothing of a question that never had its turn.
    for failure in screened.failures:
        folder.put(UNANSWERED, failure, str(failure.source), "match", failure.status)
    return folder.put(FACTS, facts)


def _plan(parties: Sequence[Party], lookups: Lookups, setup: Setup | None) -> MatchPlan:
    return MatchPlan(
        on_lists=screen_lists(parties, BucketStore(), (setup or load_settings()).lists),
        questions=questions(lookups.cast, setup) if setup else (),
        made_at=now(),
    )


def stored_lookups(context: Context) -> Lookups:
    folder, request = context.folder, context.run.request
    setup = folder.get(SETUP)
    vat = folder.get(VAT_STATUS) if request.vat else None
    bank_account = folder.get(BANK_ACCOUNT) if request.iban else None
    return Lookups(
        request=request,
        identity=folder.get(IDENTITY) or _NOT_LOOKED_UP,
        walk=stored_walk(context),
        vat=vat.root if vat else STEP_FAILED,
        bank_account=bank_account.root if bank_account else STEP_FAILED,
        country_lists=setup.country_lists if setup else None,
    )


def _apply_clearances(folder: Folder, customer: Customer, lookups: Lookups, screened: Screened) -> Screened:
    """Each clearance that applies is copied into the run's own file, for the auditor."""
    if not screened.screening.hits:
        return screened
    bases = {basis for hit in screened.screening.hits for basis in clearance_bases(hit)}
    standing = standing_clearances(customer, Registration.of(lookups.identity.company))
    applied = [clearance for clearance in standing if clearance.basis in bases]
    for clearance in applied:
        folder.put(CLEARANCE, clearance, clearance.basis)
    return with_clearances(screened, {clearance.basis for clearance in applied})


def _note_delistings(folder: Folder, customer: Customer, screening: Screening) -> None:
    """The list itself is asked, since a hit also vanishes when this run did not see its party."""
    seen = {hit.id for hit in screening.hits}
    unseen = [hit for reason in customer.unresolved for hit in reason.hits if hit.hit_id not in seen]
    delisted: list[str] = []
    for name in {used.list for used in screening.lists} & {hit.list for hit in unseen}:
        if index := open_list(BucketStore(), name)[1]:
            listed = {index.entry(position).id for position in range(len(index.lines))}
            delisted += (hit.hit_id for hit in unseen if hit.list == name and hit.entry_id not in listed)
    if delisted:
        folder.put(DELISTED, DELISTED.model(tuple(delisted)))
