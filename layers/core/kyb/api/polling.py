"""Asking again until something has ended: often at first, and then less and less often."""

import math
import time
from collections.abc import Iterator

FIRST_PAUSE_S, LONGEST_PAUSE_S = 0.05, 2.0


def polls(patience_s: float = math.inf, first_pause_s: float = FIRST_PAUSE_S) -> Iterator[None]:
    """Yields at once, and then after each pause until the patience has run out."""
    started = time.monotonic()
    yield
    while (waited_s := time.monotonic() - started) < patience_s:
        time.sleep(min(LONGEST_PAUSE_S, first_pause_s + waited_s / 40))
        yield
