"""Investigations. Each has a folder like a run's, and a row in its customer's folder that leads to it."""

from collections.abc import Iterator
from itertools import islice

from kyb.domain.brief.concerns import Results
from kyb.domain.brief.writing import with_model, write_brief
from kyb.domain.customer.investigation import CaseFile, Investigation
from kyb.domain.customer.state import Customer
from kyb.domain.run.result import Result
from kyb.domain.value import Root
from kyb.storage import timeline
from kyb.storage.documents import DRAFT_RESULT, RESULT
from kyb.storage.folder import Document, Folder, position

CASE_FILE = Document("case-file", CaseFile)
"""Only in an investigation's folder."""
INVESTIGATION = Document("investigation", Investigation)
_LISTED = Document("investigated", Root[str])
"""In the customer's folder, keyed by time: an investigation's id."""

MAX_RESULTS = 20
BRIEF_WITHIN = 20
"""How many investigations back a model's brief is looked for."""


def enlist(begun: Investigation) -> None:
    """Before anything else is written of it, so that an erasure finds all."""
    investigation_id = str(begun.investigation_id)
    place = position(begun.created_at, investigation_id)
    Folder(begun.customer_id).put(_LISTED, _LISTED.model(investigation_id), place)


def listed(customer_id: str, before: str | None = None) -> Iterator[tuple[str, str]]:
    """Each one's place and id, newest first."""
    after = _LISTED.sort_key((before,)) if before else None
    for sort_key, body in Folder(customer_id).rows(_LISTED, after=after, page=50, backwards=True):
        yield sort_key.split("#")[1], _LISTED.model.model_validate_json(body).root


def load(investigation_id: str) -> Investigation | None:
    folder = Folder(investigation_id)
    if ended := folder.get(INVESTIGATION):
        return ended
    case_file = folder.get(CASE_FILE)
    return case_file.brief if case_file else None


def result_of(customer: Customer, run_id: str) -> Result | None:
    """A case is announced before its run's result shows, so the draft for its entry may have to serve."""
    if result := Folder(run_id).get(RESULT):
        return result
    entry = timeline.entry_of_run(customer.customer_id, run_id)
    return Folder(run_id).get(DRAFT_RESULT, entry.number) if entry else None


def results_of(customer: Customer) -> Results:
    """Those of the runs that show its worst open concerns."""
    shown_by = ((it.last_run_id, *(hit.run_id for hit in it.hits)) for it in customer.unresolved)
    run_ids = dict.fromkeys(run_id for ids in shown_by for run_id in ids)
    return {it: result for it in islice(run_ids, MAX_RESULTS) if (result := result_of(customer, it))}


def brief_over(customer: Customer, by_model: Investigation) -> Investigation:
    theirs = [it for it in by_model.suggestions if it.by == "model"]
    return with_model(write_brief(customer, results_of(customer), theirs), by_model)


def standing_brief(customer: Customer) -> Investigation:
    """Code's, with what still holds of the newest stored brief. A new run leaves nothing of that."""
    for _, investigation_id in islice(listed(customer.customer_id), BRIEF_WITHIN):
        stored = Folder(investigation_id).get(INVESTIGATION)
        if stored and (stored.run_id, stored.case_id) != (customer.latest_run_id, customer.open_case_id):
            break
        if stored and not stored.question:
            return brief_over(customer, stored)
    return write_brief(customer, results_of(customer))
