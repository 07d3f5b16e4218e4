"""A bar for the work on a file's rows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from kyb_cli.output import error_console


@contextmanager
def row_progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives the function that advances it. It is drawn on standard error, and only on a terminal."""
    columns = label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=error_console, transient=True, disable=not error_console.is_terminal
    ) as bar:
        yield partial(bar.advance, bar.add_task("", total=total))
