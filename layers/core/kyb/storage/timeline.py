"""Customers' timelines. Each entry is written once under the next number, so of two writers one wins.

A snapshot follows the entries, once all that comes of them is written. So reading a customer takes the
snapshot and whatever a writer has not finished, however long the timeline is.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from kyb.domain.customer.acts.erasure import Erased
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Json, Snapshot, Step, work_out
from kyb.domain.errors import Conflict
from kyb.domain.value import Root
from kyb.storage import erasures, run_list
from kyb.storage.documents import DRAFT_RESULT, RESULT
from kyb.storage.folder import Document, Folder

if TYPE_CHECKING:
    from kyb.domain.customer.any_entry import AnyEntry

ENTRY = Document("timeline", Root[Json])
"""In the customer's folder, keyed by number: the entry, with its `changes`."""
SNAPSHOT = Document("snapshot", Root[Json])
_ACT = Document("act", Root[Json])
"""A copy of each entry that is not a run's, so that these can be read without the runs."""
_ENTERED = Document("entered", Root[int])
"""In a run's folder: the number of its entry."""


def load(customer_id: str) -> Customer:
    """An unknown id gives a customer whose `last_entry` is 0."""
    return _read(customer_id)[0].customer


def snapshot(customer_id: str) -> Snapshot:
    return _read(customer_id)[0]


def steps(customer_id: str) -> Iterator[Step]:
    """The whole timeline, from its first entry."""
    return _steps_after(Snapshot.blank(customer_id))


def entries(customer_id: str, after: int = 0, page: int | None = None) -> Iterator[AnyEntry]:
    rows = Folder(customer_id).rows(ENTRY, after=ENTRY.sort_key((after,)), page=page)
    return (_entry_of(body) for _, body in rows)


def newest(customer_id: str, last: int, most: int, most_bytes: int) -> list[AnyEntry]:
    """The entries that end with the one numbered `last`, oldest first. There is always room for that one."""
    rows = Folder(customer_id).rows(ENTRY, after=ENTRY.sort_key((last + 1,)), page=most, backwards=True)
    found: list[AnyEntry] = []
    for _, body in islice(rows, most):
        most_bytes -= len(body)
        if found and most_bytes < 0:
            break
        found.append(_entry_of(body))
    return found[::-1]


def entry(customer_id: str, number: int) -> AnyEntry:
    return _entry_of(Folder(customer_id).require(ENTRY, number).root)


def entry_of_run(customer_id: str, run_id: str) -> RunEnded | None:
    """None until the run is on the timeline."""
    # Read first, since the snapshot passes an entry only after `_ENTERED` is written.
    unpublished = [step.entry for step in _read(customer_id)[1]]
    entered = Folder(run_id).get(_ENTERED)
    found = [entry(customer_id, entered.root)] if entered else unpublished
    return next((it for it in found if isinstance(it, RunEnded) and it.run_id == run_id), None)


def acts(customer_id: str) -> list[Entry]:
    """Every entry but the runs', oldest first."""
    unpublished = [step.entry for step in _read(customer_id)[1]]
    copies = (_entry_of(body) for _, body in Folder(customer_id).rows(_ACT))
    by_number = {each.number: each for each in (*copies, *unpublished) if not isinstance(each, RunEnded)}
    return [by_number[number] for number in sorted(by_number)]


def append(
    customer_id: str,
    next_entry: Callable[[Customer], Entry | None],
    rules: Callable[[Snapshot, Entry], Step] = work_out,
) -> Customer:
    """`next_entry` is asked again whenever another writer got there first. None appends nothing.

    An entry that has a sequel stays in the sweep's sight until `finish` is called.
    """
    from kyb.storage import customer_index

    while True:
        current, unpublished = _read(customer_id)
        _publish(unpublished)
        made = next_entry(current.customer)
        if made is None:
            return current.customer
        _refuse_if_erased(current.customer, made)
        step = rules(current, made.model_copy(update={"number": current.customer.last_entry + 1}))
        # A run is in the sweep's sight already.
        is_swept = not (step.is_quiet or isinstance(made, RunEnded))
        in_sight = run_list.in_sight_of_sweep(made.at) if is_swept else {}
        stored = _stored(step)
        customer_index.announce(step)
        if Folder(customer_id).put(ENTRY, stored, step.entry.number, **in_sight) is stored:
            _publish([step])
            if is_swept and not made.has_sequel:
                finish(customer_id, step.entry.number)
            return step.after.customer


def publish(customer_id: str) -> Customer:
    """Finishes the rows and the events that any writer left undone."""
    return append(customer_id, lambda _: None)


def finish(customer_id: str, number: int) -> None:
    run_list.out_of_sight(Folder(customer_id).row_key(ENTRY, number))


def rebuild(customer_id: str) -> list[Step]:
    """Writes every row that follows from the timeline. An old entry gains its effects."""
    whole = list(steps(customer_id))
    if Folder(customer_id).has(SNAPSHOT):
        _write_rows(whole)
    publish(customer_id)
    return whole


def _read(customer_id: str) -> tuple[Snapshot, list[Step]]:
    """The customer, and the steps since its snapshot."""
    stored = Folder(customer_id).get(SNAPSHOT)
    snapshot = Snapshot(stored.root) if stored else Snapshot.blank(customer_id)
    unpublished = list(_steps_after(snapshot))
    return unpublished[-1].after if unpublished else snapshot, unpublished


def _steps_after(snapshot: Snapshot) -> Iterator[Step]:
    customer_id = snapshot.data["customer_id"]
    runs: dict[str, RunEnded] = {}

    def run_entry(run_id: str) -> RunEnded:
        return runs.get(run_id) or published_run(customer_id, run_id)

    for _, body in Folder(customer_id).rows(
        ENTRY, after=ENTRY.sort_key((snapshot.data.get("last_entry", 0),))
    ):
        stored = json.loads(body)
        if "changes" in stored:
            step = Step(snapshot, _entry_of(stored), stored["changes"], stored.get("is_quiet", False))
        else:
            # Only the entries of an earlier release need it.
            from kyb.domain.customer.migration import work_out_old

            step = work_out_old(snapshot, _entry_of(stored), run_entry)
        if isinstance(step.entry, RunEnded):
            runs[step.entry.run_id] = step.entry
        yield step
        snapshot = step.after


def published_run(customer_id: str, run_id: str) -> RunEnded:
    found = entry(customer_id, Folder(run_id).require(_ENTERED).root)
    if not isinstance(found, RunEnded):
        raise LookupError(f"Run {run_id} was erased.")
    return found


def _refuse_if_erased(customer: Customer, made: Entry) -> None:
    """Only a new run may follow a tombstone, and not while the deleting could take its rows too."""
    if customer.status != "erased":
        return
    if not isinstance(made, RunEnded) or erasures.is_unfinished(customer.customer_id, customer.last_entry):
        raise Conflict("This customer has been erased.")


def _publish(unpublished: Sequence[Step]) -> None:
    if not unpublished:
        return
    from kyb.domain.customer.acts.decisions import Decided
    from kyb.storage import events

    _write_rows(unpublished)
    last = unpublished[-1].after
    folder = Folder(last.customer.customer_id)
    for step in _since_erasure(unpublished):
        # Before the events, whose subscribers read it.
        if isinstance(step.entry, RunEnded):
            _show_result(step.entry)
        if isinstance(step.entry, Decided):
            run_list.note(step.entry.run_id, "decision", step.entry.decision)
        if step.is_quiet:
            folder.revise(ENTRY, _stored(step), step.entry.number, version=1)
        else:
            events.announce(step)
    # Last, since it marks all the rest as done.
    folder.revise(SNAPSHOT, SNAPSHOT.model(last.data), version=last.customer.last_entry)


def _write_rows(made: Sequence[Step]) -> None:
    # Not at the top, since many functions only read.
    from kyb.storage import customer_index, ledger, name_index, tie_index

    customer_id = made[-1].after.customer.customer_id
    for step in made:
        if not ledger.count(step.after.customer, step.entry):
            for earlier in steps(customer_id):
                ledger.count(earlier.after.customer, earlier.entry)
    for step in _since_erasure(made):
        marks = step.before.customer.runs
        if isinstance(step.entry, RunEnded):
            earlier_run = entry(customer_id, marks.last_entry) if marks else None
            name_index.add(customer_id, step.entry, earlier_run)
        else:
            Folder(customer_id).put(_ACT, _ACT.model(step.entry.model_dump(mode="json")), step.entry.number)
    tie_index.write_rows(_since_erasure(made))
    customer_index.write_rows(_since_erasure(made))


def _since_erasure(made: Sequence[Step]) -> Sequence[Step]:
    """Nothing from before a tombstone may be written again."""
    start = max((place for place, step in enumerate(made) if isinstance(step.entry, Erased)), default=0)
    return made[start:]


def _show_result(run: RunEnded) -> None:
    """The result is the draft that was worked out for this very entry."""
    folder = Folder(run.run_id)
    if draft := folder.get(DRAFT_RESULT, run.number):
        folder.put(RESULT, draft)
    folder.put(_ENTERED, _ENTERED.model(run.number))


def _stored(step: Step) -> Root[Json]:
    quiet = {"is_quiet": True} if step.is_quiet else {}
    return ENTRY.model(step.entry.model_dump(mode="json") | {"changes": step.changes, **quiet})


def _entry_of(stored: bytes | Json) -> AnyEntry:
    # Not at the top, since a snapshot is read without any entry.
    from kyb.domain.customer.any_entry import ENTRY_MODELS

    fields = json.loads(stored) if isinstance(stored, bytes) else stored
    return ENTRY_MODELS[fields["kind"]].model_validate(fields)
