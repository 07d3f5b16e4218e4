"""Files that a user names on the command line."""

import io
from contextlib import suppress
from pathlib import Path
from typing import IO

from kyb.domain.errors import BadInput, TooLarge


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
