"""Screens everyone that the run has found, and freezes the hard facts.

Every failure before this step is caught into it, so it counts on nothing that an earlier step should store.
"""

import re
from collections.abc import Sequence

from kyb.domain.customer import watching
from kyb.domain.customer.concerns import SeenHit
from kyb.domain.customer.imported import COVERED_CAUSES
from kyb.domain.customer.reading import MAX_WATCHED_EACH, Typed
from kyb.domain.customer.review import clearance_bases
from kyb.domain.customer.state import Customer
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.run.party import Party
from kyb.domain.run.reasons import Code
from kyb.domain.run.result import Facts, Identity
from kyb.domain.run.screening import Screened, Screening
from kyb.domain.sources import is_own_list
from kyb.domain.value import now
from kyb.screening.library import open_list
from kyb.screening.pointers import lists_in_use
from kyb.screening.remote import BACKGROUND_SOURCES, questions, with_matches
from kyb.screening.screen import screen as screen_lists
from kyb.settings import load_settings
from kyb.steps.context import Context
from kyb.steps.match_plan import MATCH_PLAN, MatchPlan, first_positions, store_plan, stored_answers
from kyb.steps.recheck import research_stands
from kyb.steps.trace import stored_walk
from kyb.storage import timeline, under_way
from kyb.storage.documents import (
    BANK_ACCOUNT,
    FACTS,
    IDENTITY,
    INTERIM_FACTS,
    SETUP,
    UNANSWERED,
    VAT_STATUS,
    WATCH_NEWS,
    WatchNews,
)
from kyb.storage.folder import Folder
from kyb.storage.lists import BucketStore
from kyb.storage.review_documents import CLEARANCE
from kyb.verification.facts import Lookups, derive_facts, with_clearances
from kyb.verification.reasons import STEP_FAILED, checked

_NOT_LOOKED_UP = Identity(
    checks=(checked("registration", "inconclusive", "The company's lookup did not finish.", Code.run_failed),)
)

_CARE_OF = re.compile(r"\b(?:c/[o-]|c\.o\.|care of|attn|f\.?a\.?o\b|z\. ?hd|chez\b)[^,\n]+", re.IGNORECASE)


def screen(context: Context, *, matched: bool) -> dict[str, object]:
    """With a remote matcher on, it runs twice: to plan the questions, and once they are `matched`."""
    facts = context.folder.get(FACTS) or _screen(context, matched)
    if facts is None:
        plan = context.folder.require(MATCH_PLAN)
        positions, to_research = first_positions(plan), _may_research_meanwhile(context, plan)
    else:
        positions, to_research = [], facts.can_be_researched and not research_stands(context, facts)
    return {
        "run_id": context.run_id,
        "pending": len(positions),
        "questions": positions,
        "identified": to_research,
        "turn": 0,
    }


def _may_research_meanwhile(context: Context, plan: MatchPlan) -> bool:
    """The researcher is told the `sanctions` check, and any new hit has a recheck researched."""
    is_background = all(question.matcher in BACKGROUND_SOURCES for question in plan.questions)
    return is_background and context.run.cause != "recheck" and context.facts.can_be_researched


def _screen(context: Context, matched: bool) -> Facts | None:
    """None while there are questions to put to remote matchers."""
    folder = context.folder
    plan, screened, facts = _work_out(context, folder.require(MATCH_PLAN) if matched else None)
    if plan.questions and not matched:
        folder.put(INTERIM_FACTS, facts)
        store_plan(folder, plan)
        return None
    # Coverage is read from the log, which knows nothing of a question that never had its turn.
    for failure in screened.failures:
        folder.put(UNANSWERED, failure, str(failure.source), "match", failure.status)
    return folder.put(FACTS, facts)


def screen_again(run_id: str) -> Facts:
    """The facts against the lists as they now stand. The remote matchers' answers are kept."""
    *_, facts = _work_out(Context(run_id), None)
    return facts


def _work_out(context: Context, plan: MatchPlan | None) -> tuple[MatchPlan, Screened, Facts]:
    folder = context.folder
    lookups, setup = stored_lookups(context), folder.get(SETUP)
    customer_id = str(context.run.customer_id)
    just_declared = under_way.declared_besides(customer_id, context.run_id)
    customer = timeline.load(customer_id)
    plan = plan or _plan(folder, customer, just_declared, lookups)
    answers = stored_answers(folder, plan)
    screened = _apply_clearances(context, customer, with_matches(plan.on_lists, plan.questions, answers))
    return plan, screened, derive_facts(lookups, screened, (setup or load_settings()).owner_threshold_pct)


def _plan(folder: Folder, customer: Customer, just_declared: Sequence[Party], lookups: Lookups) -> MatchPlan:
    """Everyone who is watched is screened, whether or not a register or the request names them today."""
    setup = folder.get(SETUP)
    watched = [each.party for each in customer.watched.values()]
    remembered = watching.not_among((*watched, *watching.not_among(just_declared, watched)), lookups.parties)
    lists = lists_in_use(BucketStore(), (setup or load_settings()).lists)
    on_lists = screen_lists((*lookups.parties, *remembered), BucketStore(), lists)
    texts = _own_words(customer, lookups)
    typed: tuple[Typed, ...] = ()
    if customer.documents or customer.typed or texts:
        # Imported here, since most customers have none.
        from kyb.documents.in_runs import contents_of, names_typed, with_documents

        read = {field: contents_of(text) for field, text in texts.items()}
        on_lists = with_documents(on_lists, customer, read, BucketStore())
        typed = tuple(named for named in names_typed(read) if named not in customer.typed)
    news = WatchNews(
        remembered=tuple(map(watching.key_of, remembered)),
        delisted=_delisted(customer, on_lists),
        typed=typed[:MAX_WATCHED_EACH],
    )
    if news != WatchNews():
        folder.put(WATCH_NEWS, news)
    asked = questions(lookups.cast, setup) if setup else ()
    return MatchPlan(on_lists=on_lists, questions=asked, made_at=now())


def _own_words(customer: Customer, lookups: Lookups) -> dict[str, str]:
    """By where the customer wrote them. Of an address, only the party in whose care it is."""
    business, company = lookups.request.business, lookups.identity.company
    texts = business.model_dump(include={"description", "source_of_funds"}) if business else {}
    addresses = filter(None, (lookups.request.address, company.address if company else None))
    texts["address"] = "\n".join(dict.fromkeys(_CARE_OF.findall("\n".join(addresses))))
    texts["message"] = "\n\n".join(customer.messages)
    return {field: text for field, text in texts.items() if text}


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


def _apply_clearances(context: Context, customer: Customer, screened: Screened) -> Screened:
    """Each clearance that applies is copied into the run's own file, for the auditor."""
    if not screened.screening.hits:
        return screened
    bases = {basis for hit in screened.screening.hits for basis in clearance_bases(hit)}
    applied = [clearance for clearance in customer.clearances if clearance.basis in bases]
    if customer.imported and context.run.cause in COVERED_CAUSES:
        names = (each.party.name for each in customer.watched.values() if each.is_screened)
        applied += customer.imported.clearances_for(screened.screening.hits, context.run_id, names)
    for clearance in applied:
        context.folder.put(CLEARANCE, clearance, clearance.basis)
    return with_clearances(screened, {clearance.basis for clearance in applied})


def _delisted(customer: Customer, screening: Screening) -> tuple[str, ...]:
    """The list itself is asked, since a hit also vanishes when this run did not see its party."""
    seen = {hit.id for hit in screening.hits}
    standing: list[SeenHit | TrueMatch] = [hit for reason in customer.unresolved for hit in reason.hits]
    standing += customer.true_matches
    unseen = [hit for hit in standing if hit.hit_id not in seen]
    in_use = {used.list for used in screening.lists}
    # An official list that was turned off still lists its parties. One of the firm's own was removed.
    delisted = [hit.hit_id for hit in unseen if is_own_list(hit.list) and hit.list not in in_use]
    for name in in_use & {hit.list for hit in unseen}:
        if index := open_list(BucketStore(), name)[1]:
            listed = index.ids()
            delisted += (hit.hit_id for hit in unseen if hit.list == name and hit.entry_id not in listed)
    return tuple(delisted)
