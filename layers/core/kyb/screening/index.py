"""One version of one list, ready to be searched, and the file that it is stored as."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import get_args

from pydantic_core import from_json, to_json

from kyb.domain import legal_forms
from kyb.domain.errors import KybError
from kyb.screening.entry import Entry
from kyb.screening.finder import Finder, Place
from kyb.screening.names import Name, readings
from kyb.screening.numbers import number_key
from kyb.screening.vocabulary import NameKind


@dataclass(frozen=True)
class Index:
    version: str
    """A digest of the entries."""
    lines: list[bytes]
    """The entries, each left as JSON until it is hit."""
    finders: dict[NameKind, Finder]
    entries_by_number: dict[str, list[int]]

    @classmethod
    def build(cls, entries: Sequence[Entry]) -> "Index":
        lines = [entry.model_dump_json(exclude_defaults=True).encode() for entry in entries]
        by_number: dict[str, list[int]] = {}
        for position, entry in enumerate(entries):
            for number in entry.numbers:
                by_number.setdefault(number_key(number.number), []).append(position)
        finders = {kind: Finder.build(kind, _names(entries, kind)) for kind in get_args(NameKind)}
        return cls(hashlib.sha256(b"\n".join(lines)).hexdigest()[:16], lines, finders, by_number)

    @classmethod
    def load(cls, content: bytes) -> "Index":
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                lines = archive.read("entries.jsonl").split(b"\n")
                search = from_json(archive.read("search.json"))
            if search["rules"] != _rules():
                return cls.build([Entry.model_validate_json(line) for line in lines])
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError):
            raise KybError("The stored list is damaged.") from None
        finders = {kind: Finder(**fields) for kind, fields in search["finders"].items()}
        return cls(search["version"], lines, finders, search["entries_by_number"])

    def dump(self) -> bytes:
        search = {
            "version": self.version,
            "rules": _rules(),
            "finders": {kind: vars(finder) for kind, finder in self.finders.items()},
            "entries_by_number": self.entries_by_number,
        }
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("entries.jsonl", b"\n".join(self.lines))
            archive.writestr("search.json", to_json(search))
        return content.getvalue()

    def entry(self, position: int) -> Entry:
        return Entry.model_validate_json(self.lines[position])


def _names(entries: Sequence[Entry], kind: NameKind) -> Iterator[tuple[Place, Name]]:
    for position, entry in enumerate(entries):
        if (entry.kind == "person") == (kind == "person"):
            for at, written in enumerate((*entry.names, *entry.weak_aliases)):
                for name in readings(written, kind):
                    yield (position, at), name


@cache
def _rules() -> str:
    """A digest of all that shapes an index. One built by other rules would miss names, so it is rebuilt."""
    here, forms = Path(__file__).parent, Path(legal_forms.__file__)
    own = ("finder", "index", "names", "numbers", "scripts", "spelling", "vocabulary")
    files = (forms, forms.with_suffix(".toml"), here / "vocabulary.toml", *(here / f"{it}.py" for it in own))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
