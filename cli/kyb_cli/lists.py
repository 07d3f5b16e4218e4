"""The sanctions lists in the local state folder."""

from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from rich.progress import BarColumn, DownloadColumn

from kyb.domain.errors import BadInput
from kyb.domain.run.screening import ListVersion
from kyb.screening.library import install, is_due, reindex
from kyb.screening.pointers import lists_in_use
from kyb.screening.publisher import MAX_FILE_BYTES
from kyb.screening.publishers import list_name
from kyb.screening.publishers.official import PUBLISHERS
from kyb.settings import Settings
from kyb.storage.lists import FolderStore
from kyb_cli.files import read_file
from kyb_cli.output import error_console, warn
from kyb_cli.progress import progress_bars


def update(folder: Path, names: Sequence[str], settings: Settings, *, force: bool = False) -> dict[str, str]:
    """Downloads with a progress bar. Returns why each list that failed did."""
    # Most commands find the lists fresh, and the HTTP client is slow to import.
    from kyb.screening.download import refresh

    with progress_bars("{task.description}", BarColumn(), DownloadColumn()) as bars:
        tasks = {name: bars.add_task(PUBLISHERS[name].title, total=None) for name in names}

        def show(name: str, received: int, size: int | None) -> None:
            bars.update(tasks[name], completed=received, total=size)

        return refresh(_swept(folder), names, settings, force=force, progress=show)


def fetch_missing(folder: Path, settings: Settings) -> None:
    """Fetches the enabled lists that are missing or due. A failure is only a warning."""
    store = _swept(folder)
    if wanted := [name for name in settings.lists if is_due(store, name)]:
        error_console.print(f"Fetching sanctions lists: {', '.join(wanted)}")
        failures = update(folder, wanted, settings)
        for name, why in failures.items():
            warn(f"{name} was not fetched: {why}.")
        if failures:
            error_console.print(
                "With no network, bring the published files and use `kyb lists import LIST PATH`."
            )
    for name in lists_in_use(store, settings.lists):
        reindex(store, name)


def import_list(folder: Path, name: str, path: Path, *, force: bool = False) -> ListVersion:
    """`path` is the published file, gzipped or not, or its folder. OFAC's other files lie beside it."""
    publisher = PUBLISHERS[list_name(name)]
    try:
        main = _find(path, publisher.published_as) if path.is_dir() else path
        if main is None:
            raise BadInput(f"it holds no file named {' or '.join(publisher.published_as)}")
        is_set = publisher.parts and ".xml" not in main.name.lower()
        others = [_find(main.parent, [part]) for part in publisher.parts[1:] if is_set]
        edition = publisher.read(
            [read_file(file, MAX_FILE_BYTES) if file else b"" for file in (main, *others)]
        )
        lacks_aliases = bool(others) and others[0] is None
        version = install(_swept(folder), name, edition._replace(lacks_aliases=lacks_aliases), force=force)
    except OSError as error:
        raise BadInput(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    except BadInput as error:
        raise BadInput(
            f"{path} was not imported as the {publisher.title}: {str(error).rstrip('.')}."
        ) from None
    if lacks_aliases:
        warn(f"There is no {publisher.parts[1]} beside {main}, so no check can be clear.")
    if version.entries < publisher.fewest_entries:
        warn(
            f"The {publisher.title} as published is far longer than this file's {version.entries:,} entries."
        )
    return version


def _swept(folder: Path) -> FolderStore:
    store = FolderStore(folder)
    store.sweep()
    return store


def _find(folder: Path, patterns: Sequence[str]) -> Path | None:
    files = sorted(file for file in folder.iterdir() if file.is_file() and not file.name.startswith("."))
    for pattern in patterns:
        found = [file for file in files if fnmatch(file.name.lower().removesuffix(".gz"), pattern.lower())]
        if len(found) > 1:
            raise BadInput(f"both {found[0].name} and {found[1].name} could be meant; name one, or keep one")
        if found:
            return found[0]
    return None
