"""Work that must not grow with a board or a book. `tests.benchmarks.growth` has the large sizes."""

import json
import threading

import pytest
from botocore.exceptions import ClientError

from kyb.api.client import path
from kyb.steps import match_plan
from kyb.storage import aws, customer_table
from kyb.storage.folder import Folder
from kyb_local.demo import World
from tests.benchmarks.book import load_book
from tests.support.acme import ACME, REQUEST
from tests.support.growth import bytes_written_by_an_approval, clear_cases, with_directors
from tests.support.stack import Stack
from tests.support.world import inhabit


def most_read_by_a_match(home, directors):
    read = []

    def weigh(call, proceed):
        reply = proceed()
        if call.caller == "match" and call.params.get("Key", {}).get("sk", {}).get("S", "").startswith(
            "match"
        ):
            read.append(len(json.dumps(reply)))
        return reply

    with Stack(home) as stack, with_directors(stack, directors):
        stack.around = weigh
        assert stack.run(REQUEST).assessment.outcome == "clear"
    return max(read)


def test_a_match_step_reads_no_more_for_a_larger_board(tmp_path):
    assert most_read_by_a_match(tmp_path / "a", 3) < 1.2 * most_read_by_a_match(tmp_path / "b", 1)


def test_a_board_too_large_for_one_execution_shares_its_steps_and_is_all_asked_about(stack, monkeypatch):
    monkeypatch.setattr(match_plan, "MOST_STEPS", 3)
    steps = []

    def note(call, proceed):
        steps.append(call.operation)
        return proceed()

    with with_directors(stack, 4):
        stack.around = note
        result = stack.run(REQUEST)
    answers = Folder(result.run_id).all(match_plan.MATCHED)
    assert (steps.count("match"), len(answers), result.assessment.outcome) == (3, 8, "clear")


def test_an_act_writes_as_much_in_a_large_book_as_in_a_small_one(tmp_path):
    written = set()
    for size in (1, 100):
        with Stack(tmp_path / str(size)) as stack:
            load_book(stack, size, days=2, review_rate=0.5, searchable=False, runs_each=2)
            written.add(bytes_written_by_an_approval(stack))
    assert len(written) == 1


def test_cases_are_accepted_side_by_side_and_reported_in_order(stack, tmp_path):
    case_ids, all_there = clear_cases(stack, tmp_path, 4), threading.Barrier(4, timeout=60)

    def meet(call, proceed):
        if call.operation == "PutItem" and call.params["Item"]["sk"]["S"].startswith("timeline#"):
            all_there.wait()
        return proceed()

    stack.around = meet
    done = stack.client.post("/v1/acceptances", case_ids=[*case_ids, "k-1", case_ids[0]], reason="Clear.")
    assert (done["approved"], list(done["refused"])) == (case_ids, ["k-1"])
    assert stack.client.overview().cases.approved == 4


def test_an_erasure_takes_only_its_own_replies_from_the_cache_and_scans_nothing(stack, tmp_path):
    (tmp_path / "policy.toml").write_text("[retention]\nyears = 0")
    operations = set()

    def note(call, proceed):
        operations.add(call.operation)
        return proceed()

    def is_cached(request):
        return {call.cached for call in stack.calls(stack.run(request).run_id).provider_calls}

    other = {"name": "Bramlow Tools Ltd", "country": "GB"}
    settings = {"KYB_SOURCES": "companies_house", "KYB_POLICY": str(tmp_path / "policy.toml")}
    with inhabit(stack, World([ACME]), **settings):
        stack.run(other)
        stack.client.decide(stack.run(REQUEST | {"reference": "one"}).run_id, "reject", "Unwanted.")
        stack.around = note
        stack.client.post(path("customers", "one", "erasure"), reason="Asked.")
        assert "Scan" not in operations
        assert True in is_cached(other)
        assert is_cached(REQUEST) == {False}


@pytest.mark.parametrize("operation", ["put", "update", "transaction"])
def test_the_local_tables_refuse_an_item_over_400_kb(stack, operation):
    client, key = aws.dynamodb(), {"pk": {"S": "a"}, "sk": {"S": "b"}}

    def write(letters):
        body = {"S": "é" * letters}
        put = {"TableName": "CustomersTable", "Item": key | {"body": body}}
        if operation == "put":
            client.put_item(**put)
        elif operation == "transaction":
            client.transact_write_items(TransactItems=[{"Put": put}])
        else:
            change = {"UpdateExpression": "SET body = :body", "ExpressionAttributeValues": {":body": body}}
            client.update_item(TableName="CustomersTable", Key=key, **change)

    write(195_000)
    with pytest.raises(ClientError, match="size"):
        write(205_000)


def test_a_local_transaction_writes_all_or_nothing(stack):
    def put(pk, **condition):
        return {
            "Put": {"TableName": "CustomersTable", "Item": {"pk": {"S": pk}, "sk": {"S": "-"}}, **condition}
        }

    client = aws.dynamodb()
    with pytest.raises(client.exceptions.TransactionCanceledException):
        client.transact_write_items(
            TransactItems=[put("a"), put("b", ConditionExpression="attribute_exists(pk)")]
        )
    assert customer_table.get("a", "-") is None
