"""Moves the time that kyb sees."""

import time
from contextlib import contextmanager
from datetime import UTC, datetime
from unittest.mock import patch


class Clock:
    """`elapsed_s` counts from any origin."""

    def __init__(self, start, elapsed_s):
        self._elapsed_s = elapsed_s
        self._offset_s = start.timestamp() - elapsed_s()

    def time(self):
        return self._offset_s + self._elapsed_s()

    def now(self):
        return datetime.fromtimestamp(self.time(), UTC)

    def advance(self, *, days=0, seconds=0):
        self._offset_s += days * 24 * 3600 + seconds


@contextmanager
def clock_at(start, elapsed_s=time.monotonic):
    clock = Clock(start, elapsed_s)

    class Moved(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock.now()

    with patch("kyb.domain.value.datetime", Moved), patch.object(time, "time", clock.time):
        yield clock
