"""Python keeps a thread's frames in blocks of 16 kB, and gives a block back to the system once it is empty.

A loop that happens to call across a block's end maps and unmaps memory at every turn. Handlers import and
call deeply enough to meet that thousands of times in one run.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def with_room(work: Callable[[], T]) -> T:
    """Its frame claims 128 kB that it never touches, so it gets a block of 256, and `work` has the rest."""
    return work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=2**14)
