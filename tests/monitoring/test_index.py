"""A list's change is looked up in the index that the last pass over the whole book left."""

import os
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from kyb.domain.value import now
from kyb.monitoring import book_index, plan, sweep
from kyb.screening.entry import Entry
from kyb.storage import aws, customer_index, passes, timeline
from kyb_cli.own_lists import send_list
from kyb_local.demo import Person
from tests.benchmarks.book import load_book
from tests.support.watching import owner_managed, watching

BAKER = owner_managed(1, "LARKHOLME BAKERY LTD", "Odile Brindlemere")


@pytest.fixture(autouse=True)
def no_index_lag(monkeypatch):
    monkeypatch.setattr(sweep, "INDEX_LAG", timedelta(0))


def list_change(stack):
    """The pass, and the customers for whom it started a run."""
    name, machine = uuid.uuid4().hex, os.environ["KYB_MONITOR_ARN"]
    stack.workflow.start_execution(
        {"stateMachineArn": machine, "name": name, "input": '{"kind": "list_change"}'}
    )
    assert stack.workflow.wait(60)
    file = passes.file_of(name)
    return file.require(passes.ENDED), {errand.customer_id for errand in file.all(passes.ERRAND)}


def owner_of(watch):
    owner = next(party for party in watch.parties if party.kind == "person")
    return Person(owner.name, owner.birth_date)


def stored_parts():
    found = aws.s3().list_objects_v2(Bucket=os.environ["KYB_BODIES_BUCKET"], Prefix="parties/")
    return [each["Key"] for each in found.get("Contents", ())]


def test_it_finds_old_and_new_customers_and_a_delisting_without_reading_the_book(stack, monkeypatch):
    def note_listing(call, proceed):
        if call.caller == "monitor" and "real#watched" in str(call.params):
            read_the_book.append(call)
        return proceed()

    read_the_book = []
    monkeypatch.setattr(book_index, "NAMES_PER_PART", 20)
    with watching(stack, [BAKER], "[monitoring]\nrecheck_days = 36500\n[reviews]\nlow = 60") as book:
        load_book(stack, 10, days=1, review_rate=0, searchable=False)
        delisted, *_, leaver, listed = customer_index.watched("real")
        # Entries are numbered in order, so the next edition has none with this one's id.
        book.publish(*[Person("Zed Unrelatable")] * 5, owner_of(delisted))
        swept, _ = list_change(stack)
        assert (swept.indexed, len(stored_parts())) == (False, 3)
        # This one reads the customer with an open hit, so that the next finds it in the index.
        book.monitor()
        newcomer = book.onboard(BAKER).customer_id
        stack.client.post(f"/v1/customers/{leaver.customer_id}/closure", reason="They left.")
        book.publish(owner_of(listed), owner_of(leaver), *BAKER.officers)
        stack.around = note_listing
        done, found = list_change(stack)
    assert found == {delisted.customer_id, listed.customer_id, newcomer}
    assert (done.indexed, read_the_book, len(stored_parts())) == (True, [], 3)
    assert (done.customers, done.parties) == (
        10,
        sum(it.party_count for it in customer_index.watched("real")),
    )
    assert timeline.load(listed.customer_id).open_case


@pytest.mark.parametrize("change", ["policy", "release", "age", "own list"])
def test_an_index_that_may_not_hold_is_not_used_and_is_built_again(stack, monkeypatch, change):
    with watching(stack, []) as book:
        book.publish()
        list_change(stack)
        if change == "policy":
            stack.client.post("/v1/policy", text='version = "other"\n[reviews]\nlow = 1', reason="Stricter.")
        elif change == "release":
            monkeypatch.setattr(book_index, "code_digest", lambda: "another")
        elif change == "age":
            monkeypatch.setattr(plan, "now", lambda: now() + timedelta(days=2))
        else:
            send_list(stack.client, "deny", [Entry(id="1", kind="person", names=["Ida Roe"])], force=False)
        before = stored_parts()
        done, _ = list_change(stack)
    assert (done.status, done.indexed) == ("finished", False)
    assert len(stored_parts()) == len(before) == 1
    assert stored_parts() != before


def test_the_next_pass_over_the_book_finds_what_a_look_up_missed(stack, monkeypatch):
    monkeypatch.setattr(book_index.Part, "touched", lambda *_: set())
    with watching(stack, [], "[monitoring]\nrecheck_days = 36500") as book:
        load_book(stack, 1, days=1, review_rate=0, searchable=False)
        book.publish()
        list_change(stack)
        book.publish(*map(owner_of, customer_index.watched("real")))
        assert list_change(stack)[1] == set()
        assert len(book.monitor().case_ids) == 1


@pytest.mark.parametrize("while_it_is_built", [False, True])
def test_an_erasure_leaves_no_index_that_may_hold_the_customer(stack, while_it_is_built):
    def erase():
        stack.client.post(f"/v1/customers/{gone.customer_id}/closure", reason="They left.")
        stack.client.post(f"/v1/customers/{gone.customer_id}/erasure", reason="Retention has ended.")

    def erase_before_storing(call, proceed):
        if call.operation == "PutObject" and call.params["Key"].startswith("parties/"):
            stack.around = lambda _, proceed: proceed()
            with ThreadPoolExecutor() as other_thread:
                other_thread.submit(erase).result()
        return proceed()

    with watching(stack, [], "[retention]\nyears = 0") as book:
        load_book(stack, 2, days=1, review_rate=0, searchable=False)
        gone, stays = customer_index.watched("real")
        book.publish()
        if while_it_is_built:
            stack.around = erase_before_storing
        list_change(stack)
        if not while_it_is_built:
            assert stored_parts()
            erase()
        assert (timeline.load(gone.customer_id).status, stored_parts()) == ("erased", [])
        book.publish(owner_of(stays))
        assert list_change(stack)[1] == {stays.customer_id}


def test_a_look_up_that_runs_out_of_time_counts_each_customer_once(stack, monkeypatch):
    with watching(stack, [], "[monitoring]\nrecheck_days = 36500") as book:
        load_book(stack, 4, days=1, review_rate=0, searchable=False)
        book.publish()
        swept, _ = list_change(stack)
        listed = list(customer_index.watched("real"))[1]
        book.publish(owner_of(listed))
        monkeypatch.setattr(sweep, "WORK_S", 0)
        done, found = list_change(stack)
    assert (done.indexed, found) == (True, {listed.customer_id})
    assert (done.customers, done.parties) == (swept.customers, swept.parties) == (4, 20)
