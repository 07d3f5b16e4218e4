"""Two costs of Python's own, which a process that imports much and lives briefly can avoid."""

import gc
from collections.abc import Callable
from importlib import import_module
from typing import TypeVar

T = TypeVar("T")


def preload(*modules: str) -> None:
    """What imports make lasts as long as the process, so the collector need never look through it."""
    gc.disable()
    try:
        with_room(lambda: [import_module(module) for module in modules])
    finally:
        gc.freeze()
        gc.enable()


def with_room(work: Callable[[], T]) -> T:
    """Frames lie in blocks of 16 kB, and a loop that calls across a block's end maps memory at every turn.

    This frame claims 128 kB that it never touches, so it gets a block of 256, and `work` has the rest.
    """
    return work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=2**14)
