import random
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from botocore.exceptions import ClientError

from kyb.domain.errors import KybError
from kyb.storage import aws as clients
from kyb.storage import shared
from kyb_local.database import Database
from kyb_local.rows import StoredRows
from kyb_local.stack import LocalStack
from kyb_local.tables import Tables
from kyb_local.template import load_template

NO_SOURCES = {"KYB_SOURCES": "none"}
COUNT_FOREVER = """
import sys
from pathlib import Path
from kyb.storage import shared
from kyb_local.stack import LocalStack

with LocalStack(Path(sys.argv[1]), {"KYB_SOURCES": "none"}):
    while shared.add_to_counter("both", 1):
        print(flush=True)
"""


def put(**attributes):
    item = {name: {"S": value} for name, value in attributes.items()}
    clients.dynamodb().put_item(TableName="RunsTable", Item=item)


def query(**params):
    pages = clients.dynamodb().get_paginator("query").paginate(TableName="RunsTable", **params)
    return [(item["pk"]["S"], item["sk"]["S"]) for page in pages for item in page["Items"]]


@pytest.mark.parametrize("forward", [True, False])
@pytest.mark.parametrize("limit", [1, 4, 100])
def test_an_index_pages_through_every_item_once_and_in_order(aws, forward, limit):
    draw = random.Random(limit)
    rows = [(draw.choice("ab"), draw.choice("123"), f"run{n}") for n in range(20)]
    for shard, listed_at, pk in rows:
        put(pk=pk, sk="index", shard=shard, listed_at=listed_at)
    put(pk="run0", sk="unlisted")

    found = query(
        IndexName="by_time",
        KeyConditionExpression="#shard = :shard AND listed_at < :before",
        ExpressionAttributeNames={"#shard": "shard"},
        ExpressionAttributeValues={":shard": {"S": "a"}, ":before": {"S": "3"}},
        ScanIndexForward=forward,
        Limit=limit,
    )

    wanted = sorted((row for row in rows if row[0] == "a" and row[1] < "3"), reverse=not forward)
    assert found == [(pk, "index") for _, _, pk in wanted]


@pytest.mark.parametrize("forward", [True, False])
def test_a_page_costs_the_same_however_deep_in_a_large_index_it_lies(forward):
    rows = StoredRows("RunsTable", load_template().deployed("AWS::DynamoDB::Table")["RunsTable"])
    db = sqlite3.connect(":memory:")
    rows.create(db)
    items = [
        {"pk": {"S": f"r{n}"}, "sk": {"S": "s"}, "shard": {"S": "a"}, "listed_at": {"S": f"{n:05}"}}
        for n in range(4000)
    ]
    for item in items:
        rows.put(db, item)
    steps = []
    db.set_progress_handler(lambda: steps.append(1), 1)
    query = {
        "IndexName": "by_time",
        "KeyConditionExpression": "shard = :shard AND begins_with(listed_at, :prefix)",
        "ExpressionAttributeValues": {":shard": {"S": "a"}, ":prefix": {"S": "0"}},
        "ExclusiveStartKey": items[2000],
        "ScanIndexForward": forward,
        "Limit": 2,
    }
    page, last_key = rows.page(db, query)
    assert page == ([items[2001], items[2002]] if forward else [items[1999], items[1998]])
    assert (last_key, len(steps) < 500) == (page[-1], True)


def test_a_page_ends_at_a_megabyte_and_a_filter_applies_after_it(aws):
    for n in range(5):
        put(pk="run", sk=str(n), body="x" * 300_000, odd=str(n % 2))
    values = {":pk": {"S": "run"}, ":odd": {"S": "1"}}
    params = {
        "KeyConditionExpression": "pk = :pk",
        "FilterExpression": "odd = :odd",
        "ExpressionAttributeValues": values,
    }
    first = clients.dynamodb().query(TableName="RunsTable", **params)
    assert (first["Count"], first["ScannedCount"], first["LastEvaluatedKey"]["sk"]) == (1, 3, {"S": "2"})
    assert query(**params) == [("run", "1"), ("run", "3")]
    scanned = clients.dynamodb().get_paginator("scan").paginate(TableName="RunsTable")
    assert [page["Count"] for page in scanned] == [3, 2]


def test_a_prefix_is_plain_text(aws):
    for sk in ("a%#", "a%#Ż", "ab#", "A%#", "a%$"):
        put(pk="run", sk=sk)
    values = {":pk": {"S": "run"}, ":prefix": {"S": "a%#"}}
    found = query(
        KeyConditionExpression="pk = :pk AND begins_with(sk, :prefix)", ExpressionAttributeValues=values
    )
    assert found == [("run", "a%#"), ("run", "a%#Ż")]


def test_an_item_over_400_kb_is_refused(aws):
    with pytest.raises(clients.dynamodb().exceptions.ClientError, match="ValidationException"):
        put(pk="run", sk="big", body="x" * 410_000)


@pytest.mark.parametrize(
    ("update", "text"),
    [
        ("SET more = :text", "x" * 200_000),
        ("SET a = :text SET b = :text", "x"),
        ("SET a = :text REMOVE a", "x"),
    ],
    ids=["past 400 kB", "two SETs", "one attribute twice"],
)
def test_a_bad_update_is_refused_each_time_and_changes_nothing(aws, update, text):
    put(pk="run", sk="big", body="x" * 300_000)
    row = {"TableName": "RunsTable", "Key": {"pk": {"S": "run"}, "sk": {"S": "big"}}}
    for _ in range(2):
        with pytest.raises(ClientError, match="ValidationException"):
            clients.dynamodb().update_item(
                **row, UpdateExpression=update, ExpressionAttributeValues={":text": {"S": text}}
            )
    assert clients.dynamodb().get_item(**row)["Item"].keys() == {"pk", "sk", "body"}


def test_a_condition_holds_across_threads(aws):
    with ThreadPoolExecutor(8) as pool:
        granted = list(pool.map(lambda _: shared.add_to_counter("n", 1, below=50), range(80)))
    assert sum(granted) == shared.read_counter("n") == 50


def test_two_processes_lose_nothing_even_when_one_is_killed(aws):
    with subprocess.Popen([sys.executable, "-c", COUNT_FOREVER, aws.home], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        for _ in range(50):
            shared.add_to_counter("both", 1)
        other.kill()
        confirmed = 1 + len(other.stdout.readlines())
    # It may have died between a write and saying so.
    assert shared.read_counter("both") - 50 in (confirmed, confirmed + 1)


def test_rows_outlive_the_stack_until_they_expire(tmp_path):
    with LocalStack(tmp_path, NO_SOURCES):
        for pk, life_s in (("old", -5), ("new", 500)):
            item = {"pk": {"S": pk}, "expires_at": {"N": str(int(time.time()) + life_s)}}
            clients.dynamodb().put_item(TableName="SharedTable", Item=item)
    with LocalStack(tmp_path, NO_SOURCES):
        assert "Item" in clients.dynamodb().get_item(TableName="SharedTable", Key={"pk": {"S": "new"}})
        assert "Item" not in clients.dynamodb().get_item(TableName="SharedTable", Key={"pk": {"S": "old"}})


def test_a_newer_format_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "kyb.sqlite").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(KybError, match="newer release"), LocalStack(tmp_path, NO_SOURCES):
        pass


def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    (tmp_path / "kyb.sqlite").write_text("not a database" * 100)
    with pytest.raises(KybError, match=r"kyb\.sqlite"), LocalStack(tmp_path, NO_SOURCES):
        pass
    assert (tmp_path / "kyb.sqlite").read_text() == "not a database" * 100


@pytest.mark.parametrize(
    ("condition", "options"),
    [
        ("sk = :text", {}),
        ("pk > :text", {}),
        ("pk = :empty", {}),
        ("pk = :missing", {}),
        ("pk = :number", {}),
        ("pk = :text AND body = :text", {}),
        ("pk = :text OR sk = :text", {}),
        ("#shard = :text", {"IndexName": "no_such_index"}),
        ("#shard = :text", {"IndexName": "by_time", "ConsistentRead": True}),
    ],
)
def test_a_query_that_dynamodb_refuses_is_refused(condition, options, tmp_path):
    with closing(Database(tmp_path / "kyb.sqlite")) as database:
        tables = Tables(database, load_template().deployed("AWS::DynamoDB::Table"))
        params = {
            "TableName": "RunsTable",
            "KeyConditionExpression": condition,
            "ExpressionAttributeNames": {"#shard": "shard"},
            "ExpressionAttributeValues": {":text": {"S": "a"}, ":empty": {"S": ""}, ":number": {"N": "1"}},
        }
        with pytest.raises(ClientError, match="ValidationException"):
            tables.serve("Query", params | options)
