"""Live progress, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from rich.progress import BarColumn, MofNCompleteColumn, Progress, ProgressColumn, TimeElapsedColumn

from kyb_cli.output import error_console, plain

if TYPE_CHECKING:
    from kyb.api.client import Client
    from kyb.domain.run.result import Result


def follow(client: "Client", run_id: str, label: str) -> "Result":
    with error_console.status(plain(label)) as status:
        return client.wait(run_id, lambda stage: status.update(plain(f"{label}: {stage}")))


def progress_bars(*columns: str | ProgressColumn) -> Progress:
    """They are drawn only on a terminal."""
    return Progress(*columns, console=error_console, transient=True, disable=not error_console.is_terminal)


@contextmanager
def row_progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives the function that advances a bar."""
    with progress_bars(label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()) as bar:
        yield partial(bar.advance, bar.add_task("", total=total))
