"""The zip file around a bundle.

A zip reader ignores many bytes of a file, such as dates and attributes. So the archive's comment, which comes
last, is a seal: the SHA-256 of every byte before it.
"""

import hashlib
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import IO

from kyb.domain.value import Value

MAX_BYTES = 200_000_000
"""Of the file, and of all its members unpacked."""
MAX_MEMBERS = 20_000
WHOLE_FILE = "the zip file"

_SEAL = b"kyb audit bundle sha256:"
_HASH_CHARS = 64
_CHUNK_BYTES = 1 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


class Mismatch(Value):
    member: str
    problem: str


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Members(Mapping[str, bytes]):
    """Each is unpacked when it is asked for, and none is kept."""

    def __init__(self, openers: Mapping[str, Callable[[], bytes]]) -> None:
        self.openers = openers

    def __getitem__(self, name: str) -> bytes:
        return self.openers[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self.openers)

    def __len__(self) -> int:
        return len(self.openers)


def pack(members: Iterable[tuple[str, bytes]], file: IO[bytes]) -> None:
    """Into an empty file. The same members give the same bytes: no time is recorded."""
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = _SEAL + bytes(_HASH_CHARS)
        for name, content in members:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    seal = file_sha256(file, but_last=_HASH_CHARS)
    file.seek(-_HASH_CHARS, io.SEEK_END)
    file.write(seal.encode())


def file_sha256(file: IO[bytes], but_last: int = 0) -> str:
    digest, size = hashlib.sha256(), file.seek(0, io.SEEK_END) - but_last
    file.seek(0)
    for start in range(0, size, _CHUNK_BYTES):
        digest.update(file.read(min(_CHUNK_BYTES, size - start)))
    return digest.hexdigest()


def resembles_bundle(file: IO[bytes]) -> bool:
    """Damage at one end leaves the other to tell."""
    file.seek(0)
    return file.read(2) == b"PK" or _stated_seal(file) is not None


def unpack(file: IO[bytes]) -> tuple[Members, dict[str, str | None], list[Mismatch]]:
    """The members that can be read, every member's hash or None, and what is wrong. Nothing goes to disk."""
    problems = [problem] if (problem := _broken_seal(file)) else []
    openers: dict[str, Callable[[], bytes]] = {}
    try:
        archive = zipfile.ZipFile(file)
        entries = [entry for entry in archive.infolist() if entry.file_size or entry.filename[-1:] != "/"]
        if len(entries) > MAX_MEMBERS or sum(entry.file_size for entry in entries) > MAX_BYTES:
            problems.append(f"unpacks to more than {MAX_MEMBERS:,} members or {MAX_BYTES:,} bytes")
        else:
            openers = {entry.filename: partial(_read, archive, entry) for entry in entries}
            counts = Counter(entry.filename for entry in entries)
            problems += (f"holds {name} more than once" for name, count in counts.items() if count > 1)
    except _DAMAGE:
        problems.append("cannot be opened: it is cut short or damaged")
    hashes = {name: _hash(read) for name, read in openers.items()}
    members = Members({name: read for name, read in openers.items() if hashes[name]})
    return members, hashes, [Mismatch(member=WHOLE_FILE, problem=problem) for problem in problems]


def _stated_seal(file: IO[bytes]) -> bytes | None:
    file.seek(max(0, file.seek(0, io.SEEK_END) - len(_SEAL) - _HASH_CHARS))
    end = file.read()
    return end[-_HASH_CHARS:] if end[:-_HASH_CHARS] == _SEAL else None


def _broken_seal(file: IO[bytes]) -> str | None:
    stated = _stated_seal(file)
    if stated is None:
        return "has no seal at its end: it was cut short, added to or zipped again"
    if stated != file_sha256(file, but_last=_HASH_CHARS).encode():
        return "differs from its seal: it changed after the export"
    return None


def _hash(read: Callable[[], bytes]) -> str | None:
    try:
        return sha256(read())
    except _DAMAGE:
        return None


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # Only with these methods, and only when given a size, does zipfile stop unpacking at the stated size.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(entry.filename)
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)
