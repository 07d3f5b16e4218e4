"""The SQLite file that holds every local run."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from kyb.domain.errors import KybError

FORMAT = 1
LONGEST_WAIT_S = 60

_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        with _explained(path):
            self._db = sqlite3.connect(path, LONGEST_WAIT_S, isolation_level=None, check_same_thread=False)

    def prepare(self) -> None:
        with _explained(self._path):
            # Processes that start together queue for this journal; a switch to WAL would fail for one.
            self._db.executescript("PRAGMA journal_mode = TRUNCATE; PRAGMA secure_delete = ON")
        with self.transaction("IMMEDIATE") as db:
            found = db.execute("PRAGMA user_version").fetchone()[0]
            if found > FORMAT:
                raise KybError(f"{self._path} was written by a newer release of kyb; upgrade to read it.")
            if found < FORMAT:
                db.execute(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def transaction(self, mode: Literal["DEFERRED", "IMMEDIATE"]) -> Iterator[sqlite3.Connection]:
        """`DEFERRED` to read, `IMMEDIATE` to write."""
        with self._lock, _explained(self._path), self._db:
            self._db.execute(f"BEGIN {mode}")
            yield self._db

    def close(self) -> None:
        with self._lock:
            self._db.close()


@contextmanager
def occupy(path: Path, on_arrival: Callable[[bool], object]) -> Iterator[None]:
    """Tells `on_arrival` whether this is the only occupant. If it is, others wait until the call returns.

    SQLite's locks on an empty file serve on every platform, and end with a process however it dies.
    """
    with _explained(path):
        lock = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    with closing(lock):
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error:
            on_arrival(False)
        else:
            on_arrival(True)
            lock.execute("COMMIT")
        with _explained(path):
            lock.executescript(
                f"PRAGMA busy_timeout = {LONGEST_WAIT_S * 1000}; BEGIN; SELECT * FROM sqlite_master"
            )
        yield


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        damaged = getattr(error, "sqlite_errorname", "").startswith(_DAMAGED)
        advice = " Restore it from a backup, or move it away to start afresh." if damaged else ""
        raise KybError(f"Cannot use {path}: {error}.{advice}") from None
