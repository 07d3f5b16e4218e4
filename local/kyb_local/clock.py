"""What AWS starts by itself: the template's schedules, and S3's notice that a list was written."""

import re
import threading
import time
from pathlib import Path

from kyb_local.buckets import LISTS_BUCKET, files_by_key
from kyb_local.bus import Bus, new_event
from kyb_local.database import Database

_UNITS_S = {"minute": 60, "hour": 3600, "day": 24 * 3600}


class Clock:
    """A schedule's period runs from its last firing in any process, or from the folder's first use."""

    def __init__(self, database: Database, bus: Bus, lists_dir: Path) -> None:
        self._database, self._bus, self._lists_dir = database, bus, lists_dir
        self._written_at: dict[str, int] = {}
        with database.writing() as db:
            db.execute("CREATE TABLE IF NOT EXISTS schedules (rule TEXT PRIMARY KEY, fired_at REAL)")
            rows = [[rule, time.time()] for rule in self._periods_s()]
            db.executemany("INSERT OR IGNORE INTO schedules VALUES (?, ?)", rows)

    def tick(self, now: float) -> list[threading.Thread]:
        """Starts whatever is due, each in a thread, so that a slow download holds up nothing else."""
        scheduled = new_event("aws.events", "Scheduled Event", {})
        due = [rule for rule, period_s in self._periods_s().items() if self._take_turn(rule, period_s, now)]
        threads = [
            threading.Thread(target=self._bus.fire, args=(rule, scheduled), daemon=True) for rule in due
        ]
        for thread in threads:
            thread.start()
        self._announce_lists()
        return threads

    def _take_turn(self, rule: str, period_s: int, now: float) -> bool:
        with self._database.writing() as db:
            update = "UPDATE schedules SET fired_at = ? WHERE rule = ? AND fired_at <= ?"
            return db.execute(update, [now, rule, now - period_s]).rowcount == 1

    def _periods_s(self) -> dict[str, int]:
        rules = self._bus.rules.items()
        return {
            name: _period_s(rule["ScheduleExpression"])
            for name, rule in rules
            if "ScheduleExpression" in rule
        }

    def _announce_lists(self) -> None:
        """Other commands write straight into the folder. At the first look, every file is news."""
        for key, file in files_by_key(self._lists_dir).items():
            written_at = file.stat().st_mtime_ns
            if self._written_at.get(key) != written_at:
                detail = {"bucket": {"name": LISTS_BUCKET}, "object": {"key": key}}
                self._bus.publish(new_event("aws.s3", "Object Created", detail))
                self._written_at[key] = written_at


def _period_s(expression: str) -> int:
    rate = re.fullmatch(r"rate\((\d+) (minute|hour|day)s?\)", expression)
    if not rate:
        raise NotImplementedError(f"The local stack keeps only rates, not {expression}")
    return int(rate[1]) * _UNITS_S[rate[2]]
