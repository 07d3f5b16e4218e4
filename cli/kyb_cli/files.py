"""Files that a user names on the command line."""

import io
import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

from kyb.domain.errors import BadInput, TooLarge

if TYPE_CHECKING:
    from kyb.spreadsheet.table import GivenFile

_NOT_WRITTEN = (".xls", ".xlsm", ".ods", ".numbers", ".json", ".tsv")


def read_file(file: Path, max_bytes: int) -> bytes:
    try:
        with file.open("rb") as stream:
            content = stream.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > max_bytes:
        raise TooLarge(f"{file} is larger than the limit of {max_bytes:,} bytes.")
    return content


def open_file(file: Path, max_bytes: int) -> IO[bytes]:
    """For a file that is too large to hold in memory. `read_file` takes a pipe, and words every refusal."""
    with suppress(OSError):
        if file.is_file() and file.stat().st_size <= max_bytes:
            return file.open("rb")
    return io.BytesIO(read_file(file, max_bytes))


def spreadsheet_at(
    file: Path, encoding: str | None = None, date_order: str | None = None, copy_only: list[str] | None = None
) -> "GivenFile":
    from kyb.spreadsheet.table import MAX_FILE_BYTES, GivenFile

    return GivenFile(file, read_file(file, MAX_FILE_BYTES), encoding, date_order, copy_only or ())


def check_destination(out: Path, source: Path | None = None) -> None:
    """Before any call is spent."""
    if out.suffix.lower() in _NOT_WRITTEN:
        raise BadInput(f"--out: name a .csv or an .xlsx file, not a {out.suffix} file.")
    if out.exists() and not out.is_file():
        raise BadInput(f"--out: {out} is not a file.")
    if source and out.exists() and out.samefile(source):
        raise BadInput(f"--out: {out} is the input, which is never overwritten.")
    folder = out.resolve().parent
    if not folder.is_dir():
        raise BadInput(f"--out: there is no folder {folder}.")
    if not os.access(folder, os.W_OK) or (out.exists() and not os.access(out, os.W_OK)):
        raise BadInput(f"--out: you may not write {out}.")


def replace_file(out: Path, content: bytes) -> None:
    """The file is whole, or as it was."""
    target = out.resolve()
    draft = target.with_name(f".kyb-{uuid.uuid4().hex}.part")
    try:
        draft.touch(mode=target.stat().st_mode & 0o777 if target.exists() else 0o666)
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
