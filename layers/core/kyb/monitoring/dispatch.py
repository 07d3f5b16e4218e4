"""Starts the runs that are due, the most urgent first and a few at a time, and notes how each ended."""

from collections.abc import Iterable, Iterator

from kyb.customers.rerun import rerun
from kyb.domain.actor import KYB
from kyb.domain.book.passes import Errand, Order, PassRun, Tally
from kyb.domain.value import Value
from kyb.steps.telemetry import report_failure
from kyb.storage import aws, customer_index, executions, passes, run_list, timeline
from kyb.storage.folder import Folder
from kyb.storage.policies import current_policy

MAX_ROUNDS = 1500
"""An execution's history holds 25,000 events, and a round takes about ten. What is left stays due."""
LONGEST_WAIT_S = 30


class Round(Value):
    pass_id: str
    number: int = 0
    after: str | None = None
    """The place of the last errand that was taken."""
    running: dict[str, str] = {}
    """Each run's customer."""
    ended: int = 0
    lost_a_hit: bool = False
    """A list's change called for a run that was not started, so the cursor must not move."""
    wait_s: int = 1
    done: bool = False


def gather(pass_id: str, tallies: Iterable[Tally]) -> Round:
    file = passes.file_of(pass_id)
    retries = list(_retries_of_the_rejected(file.require(passes.ORDER)))
    for errand in retries:
        passes.add_errand(file, errand)
    file.put(passes.TALLY, Tally.total([*tallies, Tally(runs=len(retries))]))
    return Round(pass_id=pass_id)


def _retries_of_the_rejected(order: Order) -> Iterator[Errand]:
    """They are not watched, but their owners must be read once, or nobody could be linked to them."""
    if order.kind == "list_change":
        return
    for watch in customer_index.rejected_unread(order.world):
        if watch.is_due_for_retry(order.started_at):
            yield Errand(customer_id=watch.customer_id, cause="recheck", key=watch.run_id, fresh=True)


def dispatch(last: Round) -> Round:
    file, room = passes.file_of(last.pass_id), current_policy().monitoring.runs_at_once
    running = {run_id: customer for run_id, customer in last.running.items() if _is_under_way(run_id)}
    for run_id in last.running.keys() - running.keys():
        _note_end(file, run_id, last.running[run_id])
    ended = last.ended + len(last.running) - len(running)
    file.put(passes.RUNS_ENDED, passes.RUNS_ENDED.model(ended), MAX_ROUNDS - last.number)

    after, lost_a_hit, is_out_of_time = last.after, last.lost_a_hit, last.number == MAX_ROUNDS
    for place, body in file.rows(passes.ERRAND, after=after, page=room):
        errand = Errand.model_validate_json(body)
        if is_out_of_time:
            lost_a_hit |= errand.cause == "list_change"
        if is_out_of_time or len(running) >= room:
            break
        try:
            running |= _start(errand)
        except aws.ERRORS:
            raise
        except Exception as error:
            # One customer whose run cannot start must not hold up the rest.
            report_failure(error)
            lost_a_hit |= errand.cause == "list_change"
        after = place
    return Round(
        pass_id=last.pass_id,
        number=last.number + 1,
        after=after,
        running=running,
        ended=ended,
        lost_a_hit=lost_a_hit,
        wait_s=min(LONGEST_WAIT_S, 1 + last.number // 10),
        # One wait follows the last run's end, in which the index of held cases catches up.
        done=is_out_of_time or not (running or last.running),
    )


def _is_under_way(run_id: str) -> bool:
    """The run's own row never lags. Its execution tells only of a run that was stopped before its end."""
    return run_list.is_open(run_id) and not executions.has_stopped(run_id)


def _start(errand: Errand) -> dict[str, str]:
    customer = timeline.load(errand.customer_id)
    if not (customer.is_current or customer.was_rejected_unread):
        return {}
    return {rerun(KYB, customer, errand.cause, errand.key, fresh=errand.fresh): customer.customer_id}


def _note_end(file: Folder, run_id: str, customer_id: str) -> None:
    case = timeline.load(customer_id).case
    joined = case.case_id if case and run_id in case.run_ids else None
    ended = PassRun(run_id=run_id, customer_id=customer_id, case_id=joined)
    file.put(passes.PASS_RUN, ended, run_id, "ended")
