"""A state folder as one zip file, and back."""

import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kyb.domain.errors import BadInput, Conflict, KybError
from kyb_local.database import FORMAT, LONGEST_WAIT_S, explained

DATABASE, LISTS = "kyb.sqlite", "lists"


def back_up(home: Path, file: Path) -> None:
    """Other commands may be at work meanwhile. The file is whole, or as it was."""
    if not (home / DATABASE).is_file():
        raise BadInput(f"There is nothing to back up: {home} holds no {DATABASE}.")
    target = file.resolve()
    if target.is_relative_to(home.resolve()):
        raise BadInput(f"{file} lies in the state folder, and would be lost with it. Name another place.")
    if not target.parent.is_dir():
        raise BadInput(f"There is no folder {target.parent}.")
    if target.exists() and target.stat().st_size and not _is_backup(target):
        raise BadInput(f"{file} exists and is not a backup of kyb's, so it is not replaced.")
    with TemporaryDirectory(prefix=".kyb-", dir=target.parent) as scratch:
        snapshot, draft = Path(scratch, DATABASE), Path(scratch, "backup.zip")
        _copy_database(home / DATABASE, snapshot)
        draft.touch(mode=0o600)
        with zipfile.ZipFile(
            draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            archive.write(snapshot, DATABASE)
            _add_lists(archive, home)
        draft.replace(target)


def restore(file: Path, home: Path) -> None:
    """The folder stays empty unless the whole backup is sound."""
    if not file.is_file():
        raise BadInput(f"There is no file {file}.")
    if not _is_backup(file):
        raise BadInput(f"{file} is not a file that `kyb backup` wrote, or it is cut short.")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(home.iterdir()):
        raise Conflict(f"{home} is not empty. Move it away, or set KYB_HOME to a new folder.")
    home.chmod(0o700)
    with TemporaryDirectory(prefix=".kyb-", dir=home) as scratch:
        try:
            with zipfile.ZipFile(file) as archive:
                lists = [name for name in archive.namelist() if name.startswith(f"{LISTS}/")]
                archive.extractall(scratch, [DATABASE, *lists])
            _check(Path(scratch, DATABASE), file)
        except (zipfile.BadZipFile, zlib.error, sqlite3.DatabaseError) as error:
            raise BadInput(f"{file} is damaged: {error}.") from None
        if lists:
            Path(scratch, LISTS).rename(home / LISTS)
        Path(scratch, DATABASE).rename(home / DATABASE)


def _copy_database(path: Path, snapshot: Path) -> None:
    """In one step, so that it shows one moment."""
    with (
        explained(path),
        closing(sqlite3.connect(path, LONGEST_WAIT_S)) as source,
        closing(sqlite3.connect(snapshot)) as copy,
    ):
        source.backup(copy)


def _add_lists(archive: zipfile.ZipFile, home: Path) -> None:
    """An edition is written before the file that points at it, so those files are read first."""
    added = set()
    for pattern in ("current.json", "[!.]*"):
        for path in sorted((home / LISTS).rglob(pattern)):
            if path.is_file() and path not in added:
                added.add(path)
                # A list may be removed at this very moment.
                with suppress(FileNotFoundError):
                    archive.write(path, path.relative_to(home))


def _is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return DATABASE in archive.namelist()
    except (zipfile.BadZipFile, IsADirectoryError):
        return False


def _check(database: Path, file: Path) -> None:
    with closing(sqlite3.connect(database)) as db:
        if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise KybError(f"{file} was written by a newer release of kyb; upgrade to restore it.")
        if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)
