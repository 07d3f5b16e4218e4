"""SQS: messages lie in the database, so one process delivers what another could not."""

import sqlite3
import threading
import time
from collections.abc import Callable
from typing import Any

from kyb_local.database import Database
from kyb_local.intrinsics import PLACE, name_in
from kyb_local.presence import Presence

DEFAULT_VISIBILITY_S = 30


class Queues:
    """A message never expires. While a function has it, it is marked with that function's process."""

    def __init__(
        self,
        database: Database,
        presence: Presence,
        definitions: dict[str, dict[str, Any]],
        retry_scale: Callable[[], float],
    ) -> None:
        self._database, self._presence = database, presence
        self._definitions = definitions
        self._retry_scale = retry_scale
        self.sent = threading.Event()
        """Set whenever this process sends a message."""
        with database.writing() as db:
            db.execute(
                "CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY AUTOINCREMENT, queue TEXT, "
                "body TEXT, visible_at REAL DEFAULT 0, receives INTEGER DEFAULT 0, process TEXT)"
            )
            db.execute("CREATE INDEX IF NOT EXISTS messages_due ON messages (queue, process, visible_at)")

    def send_message(self, params: dict[str, Any]) -> dict[str, Any]:
        with self._database.writing() as db:
            row = [name_in(params["QueueUrl"]), params["MessageBody"]]
            number = db.execute("INSERT INTO messages (queue, body) VALUES (?, ?)", row).lastrowid
        self.sent.set()
        return {"MessageId": str(number)}

    def change_message_visibility(self, params: dict[str, Any]) -> dict[str, Any]:
        with self._database.writing() as db:
            row = [self._after(params["VisibilityTimeout"]), params["ReceiptHandle"]]
            db.execute("UPDATE messages SET visible_at = ? WHERE id = ?", row)
        return {}

    def move(self, source: str, destination: str) -> int:
        """Sends dead letters back to their queue, and returns how many."""
        with self._database.writing() as db:
            update = "UPDATE messages SET queue = ?, visible_at = 0, receives = 0 WHERE queue = ?"
            return db.execute(update, [destination, source]).rowcount

    def forget_reference(self, customer_id: str) -> None:
        """On AWS a message expires within 14 days. Here it would keep an erased customer's reference."""
        with self._database.writing() as db:
            about = "json_valid(body) AND json_extract(body, '$.detail.customer_id') = ?"
            without = "json_replace(body, '$.detail.reference', NULL)"
            db.execute(f"UPDATE messages SET body = {without} WHERE {about}", [customer_id])

    def bodies(self, queue: str) -> list[str]:
        with self._database.reading() as db:
            return [
                body
                for (body,) in db.execute("SELECT body FROM messages WHERE queue = ? ORDER BY id", [queue])
            ]

    def lengths(self) -> dict[str, int]:
        """Of the queues that hold any message."""
        with self._database.reading() as db:
            return dict(db.execute("SELECT queue, count(*) FROM messages GROUP BY queue"))

    def receive(self, queue: str, most: int) -> list[dict[str, Any]]:
        """Records as Lambda hands them to a function. `release` must follow."""
        with self._database.reading() as db:
            if not _due(db, queue, 1):
                return []
        visible_at = self._after(self._definitions[queue].get("VisibilityTimeout", DEFAULT_VISIBILITY_S))
        with self._database.writing() as db:
            due = _due(db, queue, most)
            taken = [[self._presence.id, visible_at, number] for number, _, _ in due]
            update = "UPDATE messages SET process = ?, visible_at = ?, receives = receives + 1 WHERE id = ?"
            db.executemany(update, taken)
        return [_record(queue, number, body, receives + 1) for number, body, receives in due]

    def release(self, queue: str, records: list[dict[str, Any]], failed: set[str]) -> None:
        """Deletes what was handled. A failed message waits, or after its last try is a dead letter."""
        redrive = self._definitions[queue].get("RedrivePolicy")
        with self._database.writing() as db:
            for record in records:
                number, receives = record["messageId"], int(record["attributes"]["ApproximateReceiveCount"])
                if number not in failed:
                    db.execute("DELETE FROM messages WHERE id = ?", [number])
                    continue
                is_dead = redrive and receives >= redrive["maxReceiveCount"]
                goes_to = name_in(redrive["deadLetterTargetArn"]) if redrive and is_dead else queue
                db.execute("UPDATE messages SET process = NULL, queue = ? WHERE id = ?", [goes_to, number])

    def hurry(self, queue: str) -> None:
        """Gives each waiting message one more try now, which does not count towards its last."""
        with self._database.writing() as db:
            waiting = "queue = :queue AND process IS NULL AND visible_at > :now"
            update = f"UPDATE messages SET visible_at = :now, receives = receives - 1 WHERE {waiting}"
            db.execute(update, {"queue": queue, "now": time.time()})

    def release_abandoned(self, queue: str) -> None:
        """Frees the messages that a process had when it died."""
        with self._database.reading() as db:
            held = "SELECT DISTINCT process FROM messages WHERE queue = ? AND process IS NOT NULL"
            holders = [process for (process,) in db.execute(held, [queue])]
        for process in holders:
            if not self._presence.is_alive(process):
                with self._database.writing() as db:
                    db.execute(
                        "UPDATE messages SET process = NULL, visible_at = 0 WHERE process = ?", [process]
                    )

    def _after(self, wait_s: float) -> float:
        return time.time() + wait_s * self._retry_scale()


def _due(db: sqlite3.Connection, queue: str, most: int) -> list[tuple[int, str, int]]:
    where = "queue = ? AND process IS NULL AND visible_at <= ? ORDER BY visible_at, id LIMIT ?"
    return db.execute(
        f"SELECT id, body, receives FROM messages WHERE {where}", [queue, time.time(), most]
    ).fetchall()


def _record(queue: str, number: int, body: str, receives: int) -> dict[str, Any]:
    return {
        "messageId": str(number),
        "receiptHandle": str(number),
        "body": body,
        "attributes": {"ApproximateReceiveCount": str(receives)},
        "eventSource": "aws:sqs",
        "eventSourceARN": f"arn:aws:sqs:{PLACE}:{queue}",
    }
