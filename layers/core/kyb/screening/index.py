"""One version of one list, ready to be searched, and the file that it is stored as."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import get_args

from pydantic_core import from_json, to_json

from kyb.domain.errors import KybError
from kyb.domain.identity import legal_forms
from kyb.screening.entry import Entry
from kyb.screening.matching.finder import Finder
from kyb.screening.matching.lexicon import Lexicon
from kyb.screening.matching.names import is_an_organisation
from kyb.screening.matching.search import ListedNames, Place
from kyb.screening.matching.vocabulary import NameKind
from kyb.screening.numbers import number_key


@dataclass(frozen=True)
class Index:
    version: str
    """A digest of the entries."""
    lines: list[bytes]
    """The entries, each left as JSON until it is hit."""
    names: ListedNames
    entries_by_number: dict[str, list[int]]
    was_rebuilt: bool = False
    """It was stored by another matcher."""

    @classmethod
    def build(cls, entries: Sequence[Entry]) -> "Index":
        lines = [entry.model_dump_json(exclude_defaults=True).encode() for entry in entries]
        by_number: dict[str, list[int]] = {}
        for position, entry in enumerate(entries):
            for number in entry.numbers:
                by_number.setdefault(number_key(number.number), []).append(position)
        version = hashlib.sha256(b"\n".join(lines)).hexdigest()[:16]
        return cls(version, lines, ListedNames.build(_names(entries)), by_number)

    @classmethod
    def load(cls, content: bytes) -> "Index":
        """One that another matcher built would miss names, so it is built again from its entries."""
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                lines = archive.read("entries.jsonl").split(b"\n")
                search = from_json(archive.read("search.json"))
                if search["rules"] == matcher_version():
                    names = _read_names(archive, search["entries"])
                    return cls(search["version"], lines, names, search["entries_by_number"])
            rebuilt = cls.build([Entry.model_validate_json(line) for line in lines])
            return replace(rebuilt, was_rebuilt=True)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError):
            raise KybError("The stored list is damaged.") from None

    def dump(self) -> bytes:
        search = {
            "version": self.version,
            "rules": matcher_version(),
            "entries": self.names.entries,
            "entries_by_number": self.entries_by_number,
        }
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("entries.jsonl", b"\n".join(self.lines))
            archive.writestr("search.json", to_json(search))
            archive.writestr("rows.jsonl", "\n".join(self.names.rows))
            for kind, finder in self.names.finders.items():
                for at, table in enumerate((finder.shares, finder.wholes, finder.lexicon.buckets)):
                    # A line for a key and a line for its value open faster than JSON.
                    archive.writestr(f"{kind}/{at}.txt", "\n".join(chain.from_iterable(table.items())))
        return content.getvalue()

    def entry(self, position: int) -> Entry:
        return Entry.model_validate_json(self.lines[position])

    def ids(self) -> frozenset[str]:
        """Read from the start of each line, where the id stands just before the kind."""
        return frozenset(
            from_json(line.partition(b',"kind":')[0] + b"}")["id"] for line in self.lines if line
        )

    def only(self, positions: Collection[int]) -> "Index":
        """Gives the same hits on those entries as the whole index, and none on any other."""
        by_number = {
            number: kept
            for number, entries in self.entries_by_number.items()
            if (kept := [position for position in entries if position in positions])
        }
        return Index(self.version, self.lines, self.names.only(positions), by_number)


def _read_names(archive: zipfile.ZipFile, entries: list[int]) -> ListedNames:
    finders = {}
    for kind in get_args(NameKind):
        tables = (archive.read(f"{kind}/{at}.txt").decode().splitlines() for at in range(3))
        shares, wholes, buckets = (dict(zip(lines[::2], lines[1::2], strict=True)) for lines in tables)
        finders[kind] = Finder(kind, shares, wholes, Lexicon(buckets))
    return ListedNames(entries, archive.read("rows.jsonl").decode().splitlines(), finders)


@cache
def matcher_version() -> str:
    """A digest of all the code and data that decide a hit, so that no change to them can go unnoticed."""
    here, forms = Path(__file__).parent, Path(legal_forms.__file__)
    own = [here / f"{module}.py" for module in ("comparisons", "hits", "index", "numbers")]
    matching = sorted(file for file in (here / "matching").iterdir() if file.suffix in (".py", ".toml"))
    files = (forms, forms.with_suffix(".toml"), *own, *matching)
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _names(entries: Sequence[Entry]) -> Iterator[tuple[Place, str, NameKind]]:
    for position, entry in enumerate(entries):
        for at, written in enumerate((*entry.names, *entry.weak_aliases)):
            # An alias of one word, taken as a person's, would match everyone who has that given name.
            may_be_personal = entry.kind == "unknown" and (at == 0 or " " in written)
            if entry.kind == "person" or may_be_personal:
                yield Place(position, at), written, "person"
            # Lists file some organisations as people.
            if entry.kind != "person" or is_an_organisation(written):
                yield Place(position, at), written, "company"
