"""Which processes are at work in a state folder.

Each holds SQLite's lock on an empty file of its own. That serves on every platform, and the lock ends with
the process however it dies.
"""

import sqlite3
import time
import uuid
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from kyb_local.database import LONGEST_WAIT_S, explained

# A younger file may belong to a process that is just about to lock it.
LEFT_OVER_AFTER_S = 60


class Presence:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.id = f"{time.time():.6f}-{uuid.uuid4().hex[:8]}"
        """Begins with the time at which this process came."""
        folder.mkdir(exist_ok=True)
        with explained(folder):
            self._lock = sqlite3.connect(
                folder / self.id, LONGEST_WAIT_S, isolation_level=None, check_same_thread=False
            )
            self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")

    def is_alive(self, process: str) -> bool:
        if process == self.id:
            return True
        address = f"{(self._folder / process).absolute().as_uri()}?mode=ro"
        try:
            with closing(sqlite3.connect(address, timeout=0, uri=True)) as probe:
                probe.execute("SELECT * FROM sqlite_master")
        except sqlite3.Error as error:
            return error.sqlite_errorname.startswith("SQLITE_BUSY")
        return False

    def first_arrival(self) -> datetime:
        """When the oldest living process came. Nobody is left to finish what was begun before then."""
        arrivals = [_arrival(self.id)]
        for file in self._folder.glob("[0-9]*.[0-9]*-????????"):
            if self.is_alive(file.name):
                arrivals.append(_arrival(file.name))
            elif time.time() - _arrival(file.name) > LEFT_OVER_AFTER_S:
                file.unlink(missing_ok=True)
        return datetime.fromtimestamp(min(arrivals), UTC)

    def close(self) -> None:
        self._lock.close()
        # Windows refuses while another process is looking at the file, which a later one then removes.
        with suppress(OSError):
            (self._folder / self.id).unlink()


def _arrival(process: str) -> float:
    return float(process.partition("-")[0])
