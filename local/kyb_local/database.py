"""The SQLite file that holds every local run."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kyb.domain.errors import KybError

# An earlier release refuses a later format, since it would misread the timelines.
FORMAT = 3
LONGEST_WAIT_S = 60

_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_DISK_FAILED = ("SQLITE_FULL", "SQLITE_IOERR")


class DiskFailure(KybError):
    pass


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self.write_failure: KybError | None = None
        """The first write that the disk refused."""
        self.was_older = False
        """Whether an older release had written the file when it was opened."""
        with explained(path):
            self._db = sqlite3.connect(path, LONGEST_WAIT_S, isolation_level=None, check_same_thread=False)

    def prepare(self) -> None:
        with explained(self._path):
            self._db.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = FULL")
            self._keep_a_log()
        with self.writing() as db:
            found = db.execute("PRAGMA user_version").fetchone()[0]
            if found > FORMAT:
                raise KybError(f"{self._path} was written by a newer release of kyb; upgrade to read it.")
            self.was_older = 0 < found < FORMAT
            if found < FORMAT:
                db.execute(f"PRAGMA user_version = {FORMAT}")
            db.execute("CREATE TABLE IF NOT EXISTS scrub_due (due INTEGER PRIMARY KEY)")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """No transaction: each statement sees a moment of its own."""
        with self._lock, explained(self._path):
            yield self._db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, explained(self._path), self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield self._db
        except DiskFailure as failure:
            self.write_failure = self.write_failure or failure
            raise

    def scrub(self) -> None:
        """Rewrites the file, if `ask_for_scrub` was called.

        `secure_delete` blanks a deleted row, but not its copies: in the log, or where SQLite moved it from.
        """
        with self._lock, explained(self._path):
            if self._db.execute("SELECT 1 FROM scrub_due").fetchall():
                self._db.execute("VACUUM")
                [(was_held_up, _, _)] = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                if not was_held_up:
                    self._db.execute("DELETE FROM scrub_due")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _keep_a_log(self) -> None:
        """With a write-ahead log, a write waits for the disk once and not three times."""
        deadline = time.monotonic() + LONGEST_WAIT_S
        while True:
            try:
                self._db.executescript("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                # SQLite does not queue for this switch, and processes can start together.
                if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


def ask_for_scrub(db: sqlite3.Connection) -> None:
    """In the transaction that deletes, so that the request outlives a killed process."""
    db.execute("INSERT OR IGNORE INTO scrub_due VALUES (1)")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(_DISK_FAILED):
            raise DiskFailure(f"Cannot use {path}: {error}. Check that the disk has room.") from None
        damaged = code.startswith(_DAMAGED)
        advice = " Restore it from a backup, or move it away to start afresh." if damaged else ""
        raise KybError(f"Cannot use {path}: {error}.{advice}") from None
