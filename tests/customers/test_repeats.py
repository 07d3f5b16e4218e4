"""Events that come twice, and acts that come at once."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

from kyb.customers.decide import decide
from kyb.domain.actor import Actor
from kyb.domain.customer.sent import NewDecision
from kyb.domain.errors import Conflict
from kyb_local.demo import Listed, World
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.world import inhabit


def test_replaying_any_event_changes_nothing(stack):
    chance, client = random.Random(7), stack.client

    def state():
        assert stack.workflow.wait()
        announced = [event for event in stack.emitted if event["detail-type"] != "Run Finished"]
        return client.customer("one"), list(client.cases(state="all")), len(announced)

    def next_event(step):
        customer = client.customer("one")
        run_id, seen = customer.latest_run_id, {"last_entry": customer.last_entry}
        [hit] = client.result(run_id).screening.hits
        change_of_mind = client.withdraw if customer.clearances else client.clear
        verdict = ("approve", "reject", "escalate")[step % 3]
        return [
            lambda: stack.put_event(REQUEST | {"reference": "one"}, id=f"event-{step}"),
            lambda: change_of_mind(run_id, hit.id, "Looked again.", **seen),
            lambda: client.decide(run_id, verdict, "So.", **seen),
            lambda: stack.invoke("conclude", {"run_id": run_id}),
        ][step % 4]

    with inhabit(stack, World([ACME], listed=[Listed(ADA)]), KYB_SOURCES="companies_house,ofac_sdn"):
        stack.run(REQUEST | {"reference": "one"})
        events = []
        for step in chance.sample(range(12), 12):
            events.append(next_event(step))
            events[-1]()
            before = state()
            events[-1]()
            chance.choice(events)()
            assert state() == before


def test_of_two_analysts_who_read_the_same_timeline_one_wins_and_the_other_is_told(stack):
    run_id = stack.run(REQUEST | {"reference": "one"}).run_id
    seen = stack.client.customer("one").last_entry
    both_have_read = threading.Barrier(2)

    def write_together(call, proceed):
        if call.operation == "PutItem" and call.params["Item"]["sk"]["S"].startswith("timeline"):
            both_have_read.wait(30)
        return proceed()

    def act(name, verdict):
        sent = NewDecision(decision=verdict, reason="So.", last_entry=seen)
        try:
            return decide(Actor.trusted(name), run_id, sent).decision
        except Conflict as error:
            return error

    # The local API answers one request at a time, so the two call the use case itself.
    stack.around = write_together
    with ThreadPoolExecutor(2) as analysts:
        outcomes = list(analysts.map(act, ["ann", "bob"], ["reject", "escalate"]))
    [recorded] = stack.client.customer("one").timeline[seen:]
    [refusal] = [outcome for outcome in outcomes if outcome != recorded.decision]
    assert f"by {recorded.by_name}: {recorded.sentence()}" in str(refusal)
