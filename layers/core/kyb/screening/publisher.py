"""How an official list is declared: who publishes it, where, and what being on it means."""

import gzip
import io
import zlib
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from pydantic import ValidationError

from kyb.domain.errors import BadInput, describe
from kyb.domain.run.ownership import SanctionsRegime
from kyb.screening.entry import Edition

MAX_FILE_BYTES = 250_000_000


class Publisher(NamedTuple):
    title: str
    url: str
    reader: str
    """The module of `publishers` whose `read` understands it. Only a refresh or an import loads it."""
    regime: SanctionsRegime | None
    """Whose ownership test this list's asset freezes feed."""
    fewest_entries: int
    """Far below its real length: anything shorter from the publisher is not the list."""
    published_as: tuple[str, ...]
    """The names that its main file goes by."""
    parts: tuple[str, ...] = ()
    """For a list in several files under `url`: entries, aliases, addresses and comments."""
    retry_waits_s: tuple[float, ...] = (0.5, 2)
    """After a server's error or a dropped connection."""

    def read(self, files: Sequence[bytes]) -> Edition:
        """Raises `BadInput`, saying why, for anything but a whole list."""
        from kyb.screening.readers.markup import in_file

        read = import_module(f"kyb.screening.publishers.{self.reader}").read
        try:
            contents = []
            for position, content in enumerate(files):
                with in_file(self.parts[position] if len(files) > 1 else ""):
                    contents.append(unpacked(content))
            edition: Edition = read(*contents, files=self.parts) if self.parts else read(*contents)
        except ValidationError as error:
            raise BadInput(f"an entry is incomplete ({describe(error)})") from None
        except ValueError as error:
            raise BadInput(str(error)) from None
        if not edition.entries:
            raise BadInput("it has no entries")
        return edition


def unpacked(content: bytes) -> bytes:
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise ValueError("it is a gzip file that is cut short or damaged") from None
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
    if content[:1000].lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise ValueError("it is a web page")
    return content
