"""EventBridge: the template's rules, matched by moto."""

import json
import uuid
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from kyb_local.intrinsics import ACCOUNT, REGION
from kyb_local.late_import import importing_moto

EVENTS_KEPT = 1000


class Bus:
    """An event reaches its targets before the call that sent it returns."""

    def __init__(self, deliver: Callable[[str, Any], None]) -> None:
        """`deliver` takes a target's ARN and its input."""
        self._deliver = deliver
        self.rules: dict[str, dict[str, Any]] = {}
        self.emitted: deque[dict[str, Any]] = deque(maxlen=EVENTS_KEPT)

    def follow(self, rules: dict[str, dict[str, Any]]) -> None:
        self.rules = {name: rule for name, rule in rules.items() if rule.get("State") != "DISABLED"}

    def put_events(self, params: dict[str, Any]) -> dict[str, Any]:
        accepted = []
        for entry in params["Entries"]:
            event = new_event(entry["Source"], entry["DetailType"], json.loads(entry["Detail"]))
            self.emitted.append(event)
            self.publish(event, entry.get("EventBusName", "default"))
            accepted.append({"EventId": event["id"]})
        return {"FailedEntryCount": 0, "Entries": accepted}

    def publish(self, event: dict[str, Any], bus: str = "default") -> None:
        with importing_moto:
            from moto.events.models import EventPattern

        for name, rule in self.rules.items():
            listens = "EventPattern" in rule and rule.get("EventBusName", "default") == bus
            if listens and EventPattern(None, rule["EventPattern"]).matches_event(event):  # type: ignore[arg-type]
                self.fire(name, event)

    def fire(self, rule: str, event: dict[str, Any]) -> None:
        for target in self.rules[rule]["Targets"]:
            self._deliver(target["Arn"], json.loads(target["Input"]) if "Input" in target else event)


def new_event(source: str, detail_type: str, detail: Any) -> dict[str, Any]:
    return {
        "version": "0",
        "id": str(uuid.uuid4()),
        "source": source,
        "detail-type": detail_type,
        "account": ACCOUNT,
        "region": REGION,
        "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "resources": [],
        "detail": detail,
    }
