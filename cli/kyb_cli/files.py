"""Files that a user names on the command line."""

from pathlib import Path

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
