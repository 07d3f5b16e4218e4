import random

import pytest

from kyb.storage import aws as clients
from tests.support.stack import Stack


@pytest.mark.parametrize("bucket", ["BodiesBucket", "ListsBucket"])
def test_objects_are_listed_by_prefix_in_pages_and_deleted_with_their_versions(aws, bucket):
    s3, wanted = clients.s3(), [f"runs/a/{n}" for n in range(5)]
    for key in ("runs/a0", "other", *wanted):
        s3.put_object(Bucket=bucket, Key=key, Body=b"body")

    def listed(operation, field, prefix):
        pages = s3.get_paginator(operation).paginate(Bucket=bucket, Prefix=prefix, MaxKeys=2)
        return [each for page in pages for each in page.get(field, ())]

    versions = listed("list_object_versions", "Versions", "runs/a/")
    assert [each["Key"] for each in versions] == wanted
    doomed = [{"Key": each["Key"], "VersionId": each["VersionId"]} for each in versions]
    s3.delete_objects(Bucket=bucket, Delete={"Objects": doomed})
    s3.delete_object(Bucket=bucket, Key="other")
    assert listed("list_objects_v2", "Contents", "") == [{"Key": "runs/a0", "Size": 4}]


def test_no_byte_of_a_deleted_run_stays_in_the_folder(tmp_path):
    draw = random.Random(1)
    keys = [
        {"pk": {"S": f"{'erased' if n % 3 else 'kept'}-{draw.random()}"}, "sk": {"S": "s"}}
        for n in range(1000)
    ]

    def write(requests):
        for at in range(0, len(requests), 25):
            clients.dynamodb().batch_write_item(RequestItems={"RunsTable": requests[at : at + 25]})

    with Stack(tmp_path):
        write([{"PutRequest": {"Item": key | {"body": {"S": "x" * draw.randrange(900)}}}} for key in keys])
        clients.s3().put_object(Bucket="BodiesBucket", Key="k", Body=b"erased-" * 9000)
        clients.s3().delete_object(Bucket="BodiesBucket", Key="k")
        write([{"DeleteRequest": {"Key": key}} for key in keys if key["pk"]["S"].startswith("erased")])
        found = clients.dynamodb().batch_get_item(RequestItems={"RunsTable": {"Keys": keys[:6]}})
    assert [item["pk"] for item in found["Responses"]["RunsTable"]] == [keys[0]["pk"], keys[3]["pk"]]
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert (b"kept-" in stored, stored.count(b"erased-")) == (True, 0)
