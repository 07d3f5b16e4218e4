"""Customers with very many entries or parties, and the rows that follow from them."""

from kyb.api.client import path
from kyb.domain.customer.identity import id_of_reference
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.run.party import Party, party_id
from kyb.domain.run.request import Request
from kyb.domain.value import now
from kyb.storage import customer_index, name_index, timeline
from tests.benchmarks.book import load_book
from tests.support.acme import REQUEST


def test_a_customer_with_thousands_of_parties_is_listed_and_watched(stack, monkeypatch):
    monkeypatch.setattr(name_index, "add", lambda *_: None)
    people = [Party(id=party_id(n), name=f"Director {n} " + "Long " * 30, kind="person") for n in range(2900)]
    verdict = {"status": "completed", "outcome": "clear", "risk": "low", "cause": "request"}
    run = RunEnded(
        at=now(),
        by="ann",
        run_id="r-1",
        started_at=now(),
        request=Request(**REQUEST),
        parties=people,
        **verdict,
    )
    timeline.append(id_of_reference("one"), lambda customer: None if customer.runs else run)
    [listed], [watch] = stack.client.customers(), customer_index.watched("real")
    assert (listed.status, len(watch.parties)) == ("active", 2900)


def test_a_reply_holds_the_newest_entries_and_the_client_pages_back_to_the_first(stack):
    load_book(stack, 1, review_rate=0.3, runs_each=200, searchable=False, seed=1)
    noted = stack.client.post(path("customers", "book-0", "notes"), text="Rang them.")
    newest, whole = stack.client.customer("book-0", whole=False), stack.client.customer("book-0")
    assert (len(noted["timeline"]), len(newest.timeline)) == (20, 200)
    assert [entry.number for entry in whole.timeline] == list(range(1, whole.last_entry + 1))
    assert len(whole.run_ids) == 200
    assert {case.case_id for case in whole.cases} == {it.case_id for it in stack.client.cases(state="all")}


def test_the_customers_table_is_written_again_from_the_timelines(stack):
    def book():
        client = stack.client
        found = list(client.customers(search="acme"))
        return list(client.customers()), list(client.cases(state="all")), found, client.overview().customers

    load_book(stack, 6, review_rate=0.6, runs_each=2)
    stack.run(REQUEST | {"reference": "one"})
    before = book()
    with stack._database.writing() as db:
        db.execute("DELETE FROM CustomersTable WHERE json_extract(item, '$.pk.S') != 'upgrade'")
    assert book() != before
    page = stack.client.post("/v1/rebuilds")
    assert (page["customers"], book()) == (7, before)
