"""The events that kyb emits. They carry ids and outcomes, never a name."""

import json
from collections.abc import Mapping
from typing import Literal

from kyb.storage import aws

EventType = Literal[
    "Run Finished",
    "Decision Recorded",
    "Case Opened",
    "Case Closed",
    "Customer Changed",
    "Cases Held",
    "Retention Ended",
]


class EventNotSent(Exception):
    pass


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
        raise EventNotSent(reply["Entries"][0].get("ErrorCode"))
