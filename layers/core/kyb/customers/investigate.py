"""Sets the case analyst to work, and reads what it wrote."""

import re
import uuid
from itertools import islice

from kyb.customers.case_file import case_file
from kyb.customers.world import require_own_world
from kyb.domain.actor import KYB, Actor
from kyb.domain.brief.writing import write_brief
from kyb.domain.customer.investigation import CaseFile, Investigation, InvestigationPage
from kyb.domain.customer.state import Customer
from kyb.domain.errors import BadInput, Conflict, NoSuchRecord
from kyb.domain.run.result import Facts, Run, Setup
from kyb.domain.value import digest
from kyb.steps.setup import current_setup
from kyb.storage import executions, investigations, run_list, timeline, under_way
from kyb.storage.documents import BOUND_RUN, FACTS, RUN, SETUP
from kyb.storage.folder import INVESTIGATION_PREFIX, Folder
from kyb.storage.investigations import CASE_FILE, INVESTIGATION

PAGE = 20
_NO_MODEL = "No model is set up, so the question was not answered. This is the brief that code writes."


def investigate(actor: Actor, customer: Customer, question: str | None) -> Investigation:
    """With a model, it is still `running`."""
    actor.require("analyst")
    _require_on_file(customer)
    if customer.runs is None:
        raise Conflict("This customer's first run has not ended yet.")
    if question and _is_hostile(question):
        raise BadInput(
            "question: it reads as an order to a model, so the guard withheld it. Put it another way."
        )
    return _begin(actor, customer, question, uuid.uuid4().hex)


def _begin(actor: Actor, customer: Customer, question: str | None, key: str) -> Investigation:
    """The same key gives the same investigation."""
    investigation_id = INVESTIGATION_PREFIX + digest(key)[:20]
    setup, results = current_setup(), investigations.results_of(customer)
    asked = {"investigation_id": investigation_id, "question": question or None, "asked_by": actor.name}
    brief = write_brief(customer, results).model_copy(update=asked)
    if setup.model:
        running = brief.model_copy(update={"status": "running", "model": setup.model})
        return _start(actor, customer, case_file(customer, running, results), setup)
    if question:
        brief = brief.model_copy(update={"status": "incomplete", "problems": (_NO_MODEL,)})
    investigations.enlist(brief)
    return Folder(investigation_id).put(INVESTIGATION, brief)


def brief_new_case(customer_id: str, case_id: str) -> None:
    if current_setup().model:
        customer = timeline.load(customer_id)
        if customer.runs and customer.open_case_id == case_id:
            _begin(KYB, customer, None, case_id)


def brief_of(customer: Customer) -> Investigation:
    _require_on_file(customer)
    return investigations.standing_brief(customer)


def stored_investigation(customer: Customer, investigation_id: str) -> Investigation:
    _require_on_file(customer)
    is_id = re.fullmatch(INVESTIGATION_PREFIX + "[0-9a-f]{20}", investigation_id)
    found = investigations.load(investigation_id) if is_id else None
    if found is None or found.customer_id != customer.customer_id:
        raise NoSuchRecord(f"This customer has no investigation {investigation_id[:80]}.")
    return found


def investigations_of(customer: Customer, cursor: str | None) -> InvestigationPage:
    _require_on_file(customer)
    rows = list(islice(investigations.listed(customer.customer_id, cursor), PAGE + 1))
    found = (investigations.load(investigation_id) for _, investigation_id in rows[:PAGE])
    next_cursor = rows[PAGE - 1][0] if len(rows) > PAGE else None
    return InvestigationPage(
        investigations=tuple(filter(None, found)), next_cursor=next_cursor, model=current_setup().model
    )


def _require_on_file(customer: Customer) -> None:
    if customer.status == "erased":
        raise Conflict("This customer has been erased.")


def _is_hostile(question: str) -> bool:
    # Imported here, to keep the guard's patterns out of the API's cold start.
    from kyb.guard import flag

    return bool(flag(question))


def _start(actor: Actor, customer: Customer, frozen: CaseFile, setup: Setup) -> Investigation:
    """Its folder gets what a run's has once its facts are frozen, so the same steps can go on from there."""
    require_own_world(customer.world)
    begun, marks = frozen.brief, customer.require_runs()
    folder = Folder(str(begun.investigation_id))
    result = investigations.result_of(customer, (marks.completed or marks.latest).run_id)
    if result is None:
        raise Conflict("This customer's last run has no result. Check the company again.")
    run = Run(
        run_id=folder.run_id,
        request=result.request.model_copy(update={"profile": "case-analyst", "fresh": False}),
        created_at=begun.created_at,
        customer_id=customer.customer_id,
        requested_by=actor.id,
        requested_by_name=actor.name,
    )
    if not folder.has(RUN):
        investigations.enlist(begun)
        folder.put(CASE_FILE, frozen)
        folder.put(SETUP, setup)
        folder.put(FACTS, Facts.model_validate(dict(result)))
        folder.put(BOUND_RUN, run)
        run_list.open_run(run)
        under_way.expect(customer.customer_id, run.run_id)
    executions.start_investigation(run.run_id)
    return begun
