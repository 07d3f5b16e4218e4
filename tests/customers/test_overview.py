"""The management figures, and the ledger that they are counted from."""

import io
import json
import math
import random
import re
import statistics
import zipfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest

from kyb.api.client import path
from kyb.domain.book.passes import Pass
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.identity import id_of_reference
from kyb.domain.errors import BadInput, KybError
from kyb.domain.run.screening import ListVersion
from kyb.domain.value import now
from kyb.storage import customer_table, passes, shared, timeline
from kyb_console.workbook import report_workbook
from kyb_local.calls import aws_error
from kyb_local.demo import Listed, World
from tests.benchmarks.book import load_book
from tests.promises.test_upgrade import STANDING, released_home, stored
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.stack import Stack
from tests.support.world import inhabit


def figures(stack, *asked):
    return stack.client.overview(*asked).model_dump(exclude={"at"})


def test_the_figures_of_any_period_agree_with_the_customers_own_records(stack):
    load_book(stack, 40, days=90, review_rate=0.7, searchable=False)
    book = [stack.client.customer(each.customer_id) for each in stack.client.customers()]
    chance, today = random.Random(3), now().date()
    for _ in range(6):
        first, last = sorted(today - timedelta(days=chance.randrange(100)) for _ in range(2))
        counted = stack.client.overview(first, last)
        new = [each for each in book if first <= each.timeline[0].at.date() <= last]
        waits = sorted(
            (entry.at - each.timeline[0].at).total_seconds()
            for each in book
            for entry in each.timeline
            if isinstance(entry, Decided) and first <= entry.at.date() <= last
        )
        assert counted.new_customers.total == len(new)
        assert counted.new_customers.needed_no_human == sum(not each.cases for each in new)
        assert sum(point.needed_no_human + point.needed_a_person for point in counted.trend) == len(new)
        assert sum(counted.time_to_decision.by_length.values()) == len(waits)
        if waits:
            assert counted.time_to_decision.median_s == statistics.median(waits)
            assert counted.time_to_decision.p90_s == waits[math.ceil(len(waits) * 0.9) - 1]
    assert Counter(counted.customers.by_status) == Counter(each.status for each in book)
    ages = [now() - case.opened_at for case in stack.client.cases()]
    assert counted.open_cases.by_reason == {"filings_overdue": len(ages)}
    assert counted.open_cases.by_age["over_30_days"] == sum(age.days > 30 for age in ages) > 0
    assert counted.open_cases.oldest_opened_at == min(case.opened_at for case in stack.client.cases())


def test_a_review_is_overdue_by_todays_policy(stack, tmp_path):
    load_book(stack, 10, days=1, review_rate=0, searchable=False)
    assert stack.client.overview().customers.overdue_reviews == 0
    (tmp_path / "policy.toml").write_text("[reviews]\nlow = 0\ngrace_days = 0")
    stack.configure({"KYB_POLICY": str(tmp_path / "policy.toml")})
    assert stack.client.overview().customers.overdue_reviews == 10


def test_a_hit_counts_once_however_often_it_is_seen_and_whatever_runs_twice(stack):
    failed = []

    def fail_after_the_ledger(call, proceed):
        if call.operation == "PutItem" and call.params["Item"].get("sk") == {"S": "head"} and not failed:
            failed.append(call)
            raise aws_error("InternalServerError", "Try again.")
        return proceed()

    stack.around, client = fail_after_the_ledger, stack.client
    with inhabit(stack, World([ACME], listed=[Listed(ADA)]), KYB_SOURCES="companies_house,ofac_sdn"):
        results = [stack.run(REQUEST | {"reference": "one"}) for _ in range(2)]
        run_id, [hit] = results[1].run_id, results[1].screening.hits
        for _ in range(2):
            client.clear(run_id, hit.id, "Another person.")
        client.decide(run_id, "approve", "Nothing is left.")
        before = figures(stack)
        stack.invoke("conclude", {"run_id": results[0].run_id})
    assert failed
    assert figures(stack) == before
    assert before["hits"]["by_topic"]["sanction"] == {"raised": 1, "cleared": 1, "withdrawn": 0}
    assert before["cases"] == {"opened": 1, "approved": 1, "rejected": 0, "closed_undecided": 0}
    assert before["new_customers"] == {"total": 1, "needed_no_human": 0, "no_human_share": 0}
    client.withdraw(run_id, hit.id, "The same person.")
    after = client.overview()
    assert (after.hits.raised, after.hits.withdrawn, after.cases.opened, after.open_cases.total) == (
        1,
        1,
        2,
        1,
    )


def test_an_entry_that_two_writers_count_at_once_counts_once(stack):
    rivals = [timeline.publish]

    def count_in_between(call, proceed):
        if call.operation == "TransactWriteItems" and rivals:
            rivals.pop()(id_of_reference("one"))
        return proceed()

    stack.around = count_in_between
    stack.run(REQUEST | {"reference": "one"})
    counted = stack.client.overview()
    assert (rivals, counted.customers.total, counted.cases.opened, counted.open_cases.total) == ([], 1, 1, 1)


def test_a_write_that_meets_another_at_a_counter_is_tried_again(stack):
    conflict = aws_error("TransactionCanceledException")
    conflict.response["CancellationReasons"] = [{"Code": "None"}, {"Code": "TransactionConflict"}]
    conflicts = [conflict] * 2

    def meet(call, proceed):
        if call.operation == "TransactWriteItems" and conflicts:
            raise conflicts.pop()
        return proceed()

    stack.around = meet
    stack.run(REQUEST)
    assert (conflicts, list(stack.failures), stack.client.overview().customers.total) == ([], [], 1)


def test_the_second_releases_book_is_counted_by_the_upgrade(stack):
    load_book(stack, 30, days=40, review_rate=0.6, searchable=False, runs_each=2)
    case = next(iter(stack.client.cases()))
    stack.client.decide(case.latest_run_id, "escalate", "Look.")
    expected = figures(stack)
    with stack._database.writing() as db:
        for start in ("count#", "ledger#", "upgrade"):
            db.execute("DELETE FROM CustomersTable WHERE json_extract(item, '$.pk.S') LIKE ?", [f"{start}%"])
    customer_table.put("ledger#a", "0", 1, body="{}")
    shared._write("cache#released", 1000, body={"S": ADA.name})
    with pytest.raises(KybError, match="upgrading"):
        stack.client.overview()
    assert stack.invoke("upgrade", {})["done"]
    assert figures(stack) == expected
    assert "body" not in customer_table.get("ledger#a", "0") | shared._row("cache#released")


def test_an_erased_customer_counts_only_under_its_status(stack, tmp_path):
    (tmp_path / "policy.toml").write_text("[retention]\nyears = 0")
    stack.configure({"KYB_POLICY": str(tmp_path / "policy.toml")})
    expected = figures(stack)
    stack.client.decide(stack.run(REQUEST | {"reference": "one"}).run_id, "reject", "Unknown.")
    stack.client.post(path("customers", "one", "erasure"), reason="Asked.")
    expected["customers"]["total"] = expected["customers"]["by_status"]["erased"] = 1
    assert figures(stack) == expected


def test_the_first_releases_runs_are_counted_and_invented_ones_only_on_request(kyb, tmp_path):
    home = released_home(tmp_path)
    hidden = kyb("report", "--json")
    assert (hidden.json["customers"]["total"], "--demo" in hidden.err) == (0, True)
    counted = kyb("report", "--demo", "--json", "--out", home / "report.html").json
    assert Counter(counted["customers"]["by_status"]) == Counter(status for status, _ in STANDING.values())
    assert counted["open_cases"]["by_state"] == {"open": 4, "waiting": 0, "escalated": 1}
    assert (counted["cases"]["rejected"], counted["hits"]["cleared"]) == (1, 1)
    report = (home / "report.html").read_text("utf-8")
    assert "invented customers" in report
    assert not re.search(r"<script|<link|https?:", report)


def test_the_second_releases_figures_are_those_of_its_own_ledger(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "promises/bc72a58/state.zip") as archive:
        archive.extractall(tmp_path)
    rows = (json.loads(item) for (item,) in stored(tmp_path / "home", "CustomersTable"))
    packed = [json.loads(row["body"]["S"]) for row in rows if row["pk"]["S"].startswith("ledger#")]
    real = [line for row in packed for line in row.values() if not line[1]]
    endings = Counter(decision for *_, cases, _ in real for _, _, _, decision, _ in cases)
    hits = Counter(event for *_, marks in real for _, event, _ in marks)
    with Stack(tmp_path / "home") as stack:
        counted = stack.client.overview("2000-01-01", "2999-01-01")
    assert counted.customers.total == len(real) > 0
    assert (counted.cases.approved, counted.cases.rejected) == (endings["approve"], endings["reject"])
    assert counted.hits.model_dump(exclude={"by_topic"}) == hits


def test_a_workbook_holds_figures_as_numbers_and_outside_text_as_text(tmp_path):
    version = '=HYPERLINK("x")\x07'
    with Stack(tmp_path) as stack:
        load_book(stack, 4, review_rate=0, searchable=False)
        lists = [ListVersion(list="+own", status="stale", version=version)]
        passes.log(Pass(pass_id="p", kind="daily", started_at=now(), lists=lists))
        book = openpyxl.load_workbook(io.BytesIO(report_workbook(stack.client.overview())))
    summary = dict(book["Summary"].values)
    assert (summary["Customers"], summary["Share that needed no human"]) == (4, 1)
    assert ("United Kingdom", 4, 1) in book["Customers by country"].values
    assert book["Lists screened"]["C2"].value == '=HYPERLINK("x")\\x07'
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


@pytest.mark.parametrize(
    ("arguments", "said"), [(("--out", "report.pdf"), ".html or .xlsx"), (("--from", "May"), "--from")]
)
def test_the_command_refuses_bad_input(kyb, arguments, said):
    refused = kyb("report", *arguments)
    assert (refused.code, said in refused.err) == (2, True)


def test_a_period_may_be_of_any_length_but_not_backwards(stack):
    assert stack.client.overview("0001-01-01", "9999-12-31").trend == ()
    with pytest.raises(BadInput, match="ends before it starts"):
        stack.client.overview("2026-02-02", "2026-02-01")
