"""The events that kyb emits. They carry ids and outcomes, never a name."""

import json
from collections.abc import Mapping
from typing import Literal

from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.restriction import Confirmed
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Step
from kyb.storage import aws

EventType = Literal[
    "Run Finished",
    "Decision Recorded",
    "Match Confirmed",
    "Case Opened",
    "Case Closed",
    "Customer Changed",
    "Cases Held",
    "Retention Ended",
]


def emit(detail_type: EventType, detail: Mapping[str, object]) -> None:
    reply = aws.events().put_events(
        Entries=[
            {
                "EventBusName": aws.resource("KYB_EVENT_BUS"),
                "Source": "kyb",
                "DetailType": detail_type,
                "Detail": json.dumps(detail),
            }
        ]
    )
    # A refused entry comes back inside a 200.
    if reply["FailedEntryCount"]:
        raise aws.EventNotSent(reply["Entries"][0].get("ErrorCode"))


def announce(step: Step) -> None:
    """The events of a timeline's entry."""
    before, entry, after = step.before.customer, step.entry, step.after.customer
    ids = {"customer_id": after.customer_id, "reference": after.reference}
    if isinstance(entry, Decided):
        decided = entry.model_dump(mode="json", include={"run_id", "decision", "result_hash", "at"})
        emit("Decision Recorded", decided | ids)
    change = {**ids, "entry": entry.number, "status": after.status}
    if isinstance(entry, Confirmed):
        emit(
            "Match Confirmed",
            change | entry.model_dump(mode="json", include={"run_id", "hit_id", "list", "at"}),
        )
    if before.open_case_id and before.open_case_id != after.open_case_id:
        emit("Case Closed", change | {"case_id": before.open_case_id})
    if (case := after.open_case) and case.case_id != before.open_case_id:
        opened = {"case_id": case.case_id, "run_id": case.run_ids[-1], "cause": case.cause, "risk": case.risk}
        emit("Case Opened", change | opened)
    if not before.last_entry or _standing(before) != _standing(after):
        emit("Customer Changed", change | {"rating": after.rating.level})


def _standing(customer: Customer) -> tuple[object, ...]:
    return customer.status, customer.rating.level, customer.on_hold, customer.reference
