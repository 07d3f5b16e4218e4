"""Lambda's event source mappings: a thread hands the messages of each queue to its function."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from kyb.domain.errors import KybError
from kyb_local.intrinsics import name_in
from kyb_local.queues import Queues

# How soon a retry that has fallen due, or another process's message, is noticed.
POLL_S = 0.5
# After this many failures in a row, a backlog is not worth waiting for.
HOPELESS_FAILURES = 20


class Poller:
    def __init__(self, queues: Queues, invoke: Callable[[str, Any], Any]) -> None:
        self._queues, self._invoke = queues, invoke
        self._mappings: dict[str, dict[str, Any]] = {}
        self._changed = threading.Condition()
        self._idle_since = 0.0
        self._delivered_at = 0.0
        self._failures_in_a_row = 0
        self._is_open = True
        threading.Thread(target=self._poll, daemon=True).start()

    def follow(self, mappings: list[dict[str, Any]]) -> None:
        """A command seldom lives until a retry is due, so whatever waits is tried at once."""
        enabled = {name_in(each["EventSourceArn"]): each for each in mappings if each.get("Enabled", True)}
        for queue in enabled:
            self._queues.hurry(queue)
        self._mappings = enabled
        self._queues.sent.set()

    def drain(self, patience_s: float) -> None:
        """Waits until no message is due, or until none has been delivered for that long."""
        asked_at = time.monotonic()
        self._failures_in_a_row = 0
        self._queues.sent.set()
        with self._changed:
            while self._idle_since < asked_at and self._failures_in_a_row < HOPELESS_FAILURES:
                left_s = max(asked_at, self._delivered_at) + patience_s - time.monotonic()
                if left_s <= 0:
                    return
                self._changed.wait(left_s)

    def close(self) -> None:
        self._is_open = False
        self._queues.sent.set()

    def _poll(self) -> None:
        while self._is_open:
            self._queues.sent.clear()
            began_at = time.monotonic()
            found: list[bool] = []
            # The messages stay where they are while the database cannot be used.
            with suppress(KybError):
                found = [self._deliver(queue, mapping) for queue, mapping in self._mappings.items()]
            if not any(found):
                with self._changed:
                    self._idle_since = began_at
                    self._changed.notify_all()
                self._queues.sent.wait(POLL_S)

    def _deliver(self, queue: str, mapping: dict[str, Any]) -> bool:
        """Whether any message was due."""
        self._queues.release_abandoned(queue)
        records = self._queues.receive(queue, mapping.get("BatchSize", 10))
        if not records:
            return False
        failed = self._failures(mapping, records)
        self._queues.release(queue, records, failed)
        with self._changed:
            if len(failed) < len(records):
                self._delivered_at, self._failures_in_a_row = time.monotonic(), 0
            else:
                self._failures_in_a_row += 1
            self._changed.notify_all()
        return True

    def _failures(self, mapping: dict[str, Any], records: list[dict[str, Any]]) -> set[str]:
        try:
            reply = self._invoke(mapping["FunctionName"], {"Records": records})
        except Exception:
            return {record["messageId"] for record in records}
        if "ReportBatchItemFailures" not in mapping.get("FunctionResponseTypes", ()):
            return set()
        return {failure["itemIdentifier"] for failure in reply["batchItemFailures"]}
