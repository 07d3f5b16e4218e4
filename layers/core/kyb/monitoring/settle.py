"""Opens the cases that the pass's runs call for, unless there are so many that a source may be at fault."""

from itertools import islice

from kyb.customers.acts import signed
from kyb.domain.book.mass_change import Suspects, suspects
from kyb.domain.book.passes import Order, PassRun
from kyb.domain.book.watch import HeldCase
from kyb.domain.customer.acts.monitoring import Released
from kyb.domain.customer.state import Customer
from kyb.domain.value import Value, now
from kyb.steps.twins import tell_the_twins
from kyb.storage import customer_index, passes, timeline
from kyb.storage.folder import Folder
from kyb.storage.policies import current_policy

CASES_PER_STEP = 200
_ORDINARY = "It is not one of a mass of cases."


class Settling(Value):
    pass_id: str
    after_customer: str = ""
    lost_a_hit: bool = False
    settled: bool = False


def settle(last: Settling) -> Settling:
    file, rules = passes.file_of(last.pass_id), current_policy().monitoring
    order = file.require(passes.ORDER)
    if order.kind == "list_change":
        return last.model_copy(update={"settled": True})
    holds = customer_index.held(last.after_customer)
    if order.kind == "release":
        due = (hold for hold in holds if hold.since <= order.started_at)
    else:
        found = file.once(passes.SUSPECTS, lambda: _suspects(file, order))
        due = (hold for hold in holds if not found.keeps(hold, rules, now()))
    taken = list(islice(due, CASES_PER_STEP))
    for hold in taken:
        _release(file, order, hold)
    if len(taken) < CASES_PER_STEP:
        return last.model_copy(update={"settled": True})
    return last.model_copy(update={"after_customer": taken[-1].customer_id})


def _suspects(file: Folder, order: Order) -> Suspects:
    tally, rules = file.require(passes.TALLY), current_policy().monitoring
    return suspects(customer_index.held(), tally, rules, order.started_at)


def _release(file: Folder, order: Order, hold: HeldCase) -> None:
    def entry(customer: Customer) -> Released | None:
        if customer.held_since is None:
            return None
        return Released(**signed(order.actor), reason=order.reason or _ORDINARY, dismissed=order.dismiss)

    customer = timeline.append(hold.customer_id, entry)
    tell_the_twins(customer)
    if case := customer.open_case:
        opened = PassRun(run_id=case.run_ids[-1], customer_id=hold.customer_id, case_id=case.case_id)
        file.put(passes.PASS_RUN, opened, opened.run_id, "released")
