"""Deletes all that is stored of a customer whose timeline ends in a tombstone.

Whatever tells where something lies goes after that thing, so a repeat finds what an interruption left.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any

from kyb.domain.customer.acts.erasure import Erased, Redacted, redacted
from kyb.domain.customer.acts.hits import Cleared
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.identity import ids_of_company
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.timeline import Step
from kyb.domain.errors import KybError
from kyb.domain.value import digest
from kyb.storage import (
    aws,
    customer_index,
    erasures,
    investigations,
    name_index,
    party_indexes,
    shared,
    tie_index,
    timeline,
)
from kyb.storage.attachments import incoming_prefix
from kyb.storage.documents import ERASED_RUN, PROVIDER_CALL
from kyb.storage.folder import Folder, attributes
from kyb.storage.review_documents import CLEARANCE
from kyb.storage.timeline import ENTRY, SNAPSHOT

Item = dict[str, Any]


def wipe(customer_id: str) -> None:
    """Does nothing unless an erasure of this customer is unfinished."""
    whole = list(timeline.steps(customer_id))
    entries = [step.entry for step in whole]
    ends_in_tombstone = bool(entries) and isinstance(entries[-1], Erased)
    if not (ends_in_tombstone and erasures.is_unfinished(customer_id, len(entries))):
        return
    timeline.publish(customer_id)
    runs = {entry.run_id: entry for entry in entries if isinstance(entry, RunEnded)}
    indexed_until = customer_index.last_watched_at(customer_id) + customer_index.INDEX_LAG
    party_indexes.withdraw(indexed_until)
    wipe_party_indexes(indexed_until)
    _wipe_indexes(customer_id, whole, runs.values())
    for entry in entries:
        if isinstance(entry, Cleared):
            _wipe_first_release_clearance(entry, runs[entry.run_id])
    for folder_id in (*runs, *(it for _, it in investigations.listed(customer_id))):
        _wipe_run(folder_id)
    # Newest first, so that what an interruption leaves is still a timeline.
    for entry in reversed(entries):
        _blank(customer_id, entry)
    _wipe_own_file(customer_id)
    # Last, and in the runs table, which tells the local stack to rewrite its database.
    erasures.finish(customer_id, len(entries))


def wipe_party_indexes(before: datetime) -> None:
    """Those of the passes that began earlier."""
    wipe_bodies(party_indexes.PREFIX, before=party_indexes.folder_of(before))


def _wipe_indexes(customer_id: str, whole: Iterable[Step], runs: Collection[RunEnded]) -> None:
    keys = {key for step in whole for key in customer_index.known_keys(step.after.customer)}
    keys |= customer_index.announced_keys(customer_id)
    known = ((f"known#{key}", customer_id) for key in keys)
    named = {row for run in runs for row in name_index.rows_of(customer_id, run)}
    own = (item["sk"]["S"] for item in _partition("KYB_CUSTOMERS_TABLE", customer_id))
    # The head is the tombstone's already.
    listed = ((customer_id, sk) for sk in own if sk != "head")
    for pk, sk in (*listed, *known, *named, *tie_index.rows_of(customer_id, runs)):
        _delete("KYB_CUSTOMERS_TABLE", {"pk": {"S": pk}, "sk": {"S": sk}})


def _wipe_first_release_clearance(cleared: Cleared, run: RunEnded) -> None:
    """That release kept a copy under an id that it derived from each request, which may be another."""
    request = run.request
    if request.reference:
        derived_id = "c-" + digest("reference", request.reference)[:32]
    else:
        unnumbered = request.model_copy(update={"number": None})
        derived_id = next(ids_of_company(unnumbered, run.company))
    _delete("KYB_RUNS_TABLE", Folder(derived_id).row_key(CLEARANCE, cleared.basis))


def _wipe_run(run_id: str) -> None:
    Folder(run_id).put(ERASED_RUN, ERASED_RUN.model())
    for item in list(_partition("KYB_RUNS_TABLE", run_id)):
        sk = item["sk"]["S"]
        if sk.startswith(PROVIDER_CALL.sort_key(())):
            shared.forget_reply(fingerprint=sk.split("#")[2])
        if sk != ERASED_RUN.sort_key(()):
            _delete("KYB_RUNS_TABLE", {"pk": item["pk"], "sk": item["sk"]})
    wipe_bodies(f"runs/{run_id}/")


def _blank(customer_id: str, entry: Entry) -> None:
    if not isinstance(entry, Erased | Redacted):
        blank = attributes({"body": redacted(entry).model_dump_json()})
        item = Folder(customer_id).row_key(ENTRY, entry.number) | blank
        aws.dynamodb().put_item(TableName=aws.resource("KYB_RUNS_TABLE"), Item=item)


def _wipe_own_file(customer_id: str) -> None:
    long_tombstones = set()
    for item in list(_partition("KYB_RUNS_TABLE", customer_id)):
        if not item["sk"]["S"].startswith((ENTRY.sort_key(()), SNAPSHOT.sort_key(()))):
            _delete("KYB_RUNS_TABLE", {"pk": item["pk"], "sk": item["sk"]})
        elif "blob" in item:
            long_tombstones.add(item["blob"]["S"])
    wipe_bodies(f"runs/{customer_id}/", keep=long_tombstones)
    wipe_bodies(incoming_prefix(customer_id))


def wipe_bodies(prefix: str, keep: Collection[str] = (), before: str = "~") -> None:
    """Version by version: in a versioned bucket a plain delete only hides an object."""
    client, bucket = aws.s3(), aws.resource("KYB_BODIES_BUCKET")
    for page in list(client.get_paginator("list_object_versions").paginate(Bucket=bucket, Prefix=prefix)):
        found: list[Any] = [*page.get("Versions", ()), *page.get("DeleteMarkers", ())]
        doomed: Any = [
            {"Key": version["Key"], "VersionId": version["VersionId"]}
            for version in found
            if version["Key"] not in keep and version["Key"] < before
        ]
        # A refused object comes back inside a 200.
        if doomed and client.delete_objects(Bucket=bucket, Delete={"Objects": doomed}).get("Errors"):
            raise KybError(f"S3 refused to delete some objects under {prefix}.")


def _partition(table: aws.Resource, pk: str) -> Iterator[Item]:
    return aws.query(
        TableName=aws.resource(table),
        KeyConditionExpression="pk = :pk",
        ExpressionAttributeValues={":pk": {"S": pk}},
        ConsistentRead=True,
    )


def _delete(table: aws.Resource, key: Item) -> None:
    aws.dynamodb().delete_item(TableName=aws.resource(table), Key=key)
