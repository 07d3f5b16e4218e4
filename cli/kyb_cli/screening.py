"""Screens the parties that `kyb screen` is given against the local lists, on every core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

from kyb.domain.errors import BadInput, KybError
from kyb.domain.run.party import Party
from kyb.domain.run.screening import Hit, Screening
from kyb.screening.pointers import lists_in_use
from kyb.screening.publishers import doubts
from kyb.screening.screen import screen
from kyb.settings import load_settings
from kyb.storage.lists import FolderStore
from kyb_cli.home import home
from kyb_cli.lists import fetch_missing
from kyb_cli.output import warn
from kyb_cli.progress import row_progress

NAMES_PER_TASK = 200
# Fewer are done before other processes would have started.
FEWEST_TASKS_TO_SHARE = 4


def local_lists() -> tuple[FolderStore, tuple[str, ...]]:
    """Where the lists are and which are in use, after fetching those that are due."""
    settings, store = load_settings(), FolderStore(home() / "lists")
    names = lists_in_use(store, settings.lists)
    if not names:
        raise BadInput("No sanctions list is enabled; add one to KYB_SOURCES.")
    fetch_missing(store.folder, settings)
    return store, names


def screen_locally(parties: Sequence[Party]) -> tuple[dict[str, list[Hit]], dict[str, str]]:
    """The hits by party id, and each enabled list's status. With no list at all there is no result."""
    store, names = local_lists()
    screen_some = partial(screen, store=store, lists=names)
    # This opens the lists once, and a forked worker finds them open.
    opened = screen_some([])
    if all(version.status == "missing" for version in opened.lists):
        raise KybError(
            "Nothing was screened: there is no list yet. Run `kyb lists update` or `kyb lists import`."
        )
    for version in opened.lists:
        if version.doubtful:
            warn(f"{' '.join(doubts(version))} A name with no hit is not cleared.")
    distinct = list({party.id: party for party in parties}.values())
    tasks = [distinct[start : start + NAMES_PER_TASK] for start in range(0, len(distinct), NAMES_PER_TASK)]
    hits: dict[str, list[Hit]] = {party.id: [] for party in distinct}
    with _screenings(screen_some, tasks) as screenings, row_progress("Screening", len(distinct)) as advance:
        for task, screening in zip(tasks, screenings, strict=True):
            if _editions(screening) != _editions(opened):
                raise KybError("A list changed while the names were being screened. Run the command again.")
            for hit in screening.hits:
                hits[hit.party].append(hit)
            advance(len(task))
    return hits, {version.list: version.status for version in opened.lists}


def _editions(screening: Screening) -> list[str | None]:
    return [version.version for version in screening.lists]


@contextmanager
def _screenings(
    screen_some: Callable[[list[Party]], Screening], tasks: Sequence[list[Party]]
) -> Iterator[Iterator[Screening]]:
    """One for each task, in order."""
    if len(tasks) < FEWEST_TASKS_TO_SHARE:
        yield map(screen_some, tasks)
        return
    pool = ProcessPoolExecutor(min(len(tasks), os.cpu_count() or 1), initializer=_obey_parent)
    try:
        yield pool.map(screen_some, tasks)
    except BrokenExecutor:
        raise KybError("A screening process was ended from outside, perhaps for want of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _obey_parent() -> None:
    """A worker leaves Ctrl-C to the command, and does not outlive a command that was killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
