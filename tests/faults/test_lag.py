"""What AWS says may lag or be throttled is treated so."""

import threading
from datetime import timedelta

import pytest

from kyb.domain.errors import Conflict, KybError
from kyb.domain.value import now
from kyb.storage import executions
from kyb.storage.keys import read_key, sources_with_keys
from kyb_local.calls import aws_error
from kyb_local.demo import Person, World
from tests.faults.lag import Lag
from tests.faults.test_stuck_runs import failing
from tests.support.acme import ACME, REQUEST
from tests.support.clock import clock_at
from tests.support.results import coverage
from tests.support.watching import owner_managed, watching
from tests.support.world import inhabit

ALDER = owner_managed(1, "ALDER LTD", "Ines Varnholt")


def test_a_run_waits_out_a_throttled_key_store(stack):
    with inhabit(stack, World([ACME])):
        stack.around = Lag(reads=6)
        assert stack.run(REQUEST).assessment.outcome == "clear"


def test_the_keys_last_seen_serve_while_describing_is_throttled(stack):
    with inhabit(stack, World([ACME])):
        stack.run(REQUEST)
        stack.around = failing("DescribeParameters")
        result = stack.run(REQUEST)
    assert (result.assessment.outcome, coverage(result)["tavily"]) == ("clear", "checked")


def test_all_functions_share_one_description_until_it_is_old(stack, monkeypatch):
    stack.configure({"KYB_TAVILY_API_KEY": "one"})
    assert sources_with_keys() == {"tavily"}
    stack.configure({"KYB_COMPANIES_HOUSE_API_KEY": "two"})
    monkeypatch.delenv("POWERTOOLS_PARAMETERS_MAX_AGE")
    assert sources_with_keys() == {"tavily"}
    monkeypatch.setenv("POWERTOOLS_PARAMETERS_MAX_AGE", "0")
    assert sources_with_keys() == {"companies_house"}


def test_a_clock_that_is_set_back_keeps_no_old_key_in_use(stack, monkeypatch):
    stack.configure({"KYB_TAVILY_API_KEY": "old"})
    with clock_at(now() + timedelta(days=1)):
        assert (sources_with_keys(), read_key("tavily")) == ({"tavily"}, "old")
    stack.configure({"KYB_TAVILY_API_KEY": "new", "KYB_COMPANIES_HOUSE_API_KEY": "added"})
    assert read_key("tavily") == "new"
    monkeypatch.delenv("POWERTOOLS_PARAMETERS_MAX_AGE")
    assert sources_with_keys() == {"tavily", "companies_house"}


def test_a_pass_is_followed_to_its_cases_while_executions_lag(stack):
    def slow_to_conclude(call, proceed):
        # The run ends only after the pass has been told that its execution does not exist.
        if call.operation == "DescribeExecution" and call.caller == "monitor":
            asked.set()
        if call.operation == "conclude":
            asked.wait(30)
        return lag(call, proceed)

    asked, lag = threading.Event(), Lag(reads=2)
    with watching(stack, [ALDER]) as book:
        book.onboard(ALDER)
        book.publish(Person("Ines Varnholt"))
        stack.around = slow_to_conclude
        done = book.monitor()
    assert (done.status, done.case_ids) == ("finished", (book.customer(ALDER).open_case.case_id,))


def test_a_pass_that_never_started_is_failed_once_the_lag_is_over(stack, monkeypatch):
    def refused(call, proceed):
        if call.operation == "StartExecution":
            addresses.append(f"/v1/monitoring/passes/{call.params['name']}")
            raise aws_error("ServiceUnavailable")
        return proceed()

    addresses, stack.around = [], refused
    with pytest.raises(KybError):
        stack.client.post("/v1/monitoring/passes")
    assert stack.client.get(addresses[0])["status"] == "running"
    monkeypatch.setattr(executions, "LAG", timedelta(0))
    assert stack.client.get(addresses[0])["status"] == "failed"


@pytest.mark.parametrize(("reference", "held_at"), [(ALDER.number, "identify"), (None, "conclude")])
def test_an_erasure_sees_a_run_that_the_index_does_not_have_yet(stack, reference, held_at):
    def held(call, proceed):
        if call.operation == held_at:
            reached.set()
            released.wait(30)
        return lag(call, proceed)

    reached, released, lag = threading.Event(), threading.Event(), Lag(reads=0)
    with watching(stack, [ALDER], policy="[retention]\nyears = 0") as book:
        first = book.onboard(ALDER, reference=reference)
        address = f"/v1/customers/{first.customer_id}"
        stack.client.post(f"{address}/closure", reason="They left.")
        stack.around = held
        stack.client.start({"name": ALDER.name, "country": "GB", "reference": reference})
        assert reached.wait(30)
        lag.reads = 1000
        with pytest.raises(Conflict, match="under way"):
            stack.client.post(f"{address}/erasure", reason="Retention has ended.")
        lag.reads = 0
        released.set()
        assert stack.workflow.wait(60)
        if stack.client.get(address)["status"] != "closed":
            stack.client.post(f"{address}/closure", reason="They left again.")
        assert stack.client.post(f"{address}/erasure", reason="Retention has ended.")["status"] == "erased"
