"""The zip file around a bundle.

A zip reader ignores many bytes of a file, such as dates and attributes. So the archive's comment, which comes
last, is a seal: the SHA-256 of every byte before it.
"""

import hashlib
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping

from kyb.domain.value import Value

MAX_BYTES = 200_000_000
"""Of the file, and of all its members unpacked."""
MAX_MEMBERS = 20_000
WHOLE_FILE = "the zip file"

_SEAL = b"kyb audit bundle sha256:"
_HASH_CHARS = 64
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


class Mismatch(Value):
    member: str
    problem: str


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def pack(members: Mapping[str, bytes]) -> bytes:
    """The same members give the same bytes: no time is recorded."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = _SEAL + bytes(_HASH_CHARS)
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    sealed = file.getvalue()[:-_HASH_CHARS]
    return sealed + sha256(sealed).encode()


def resembles_bundle(content: bytes) -> bool:
    """Damage at one end leaves the other to tell."""
    return content.startswith(b"PK") or content[:-_HASH_CHARS].endswith(_SEAL)


def unpack(content: bytes) -> tuple[dict[str, bytes | None], list[Mismatch]]:
    """The members, with None for each that cannot be read, and what is wrong. Nothing is written to disk."""
    problems = [problem] if (problem := _broken_seal(content)) else []
    members: dict[str, bytes | None] = {}
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        entries = [entry for entry in archive.infolist() if entry.file_size or entry.filename[-1:] != "/"]
        if len(entries) > MAX_MEMBERS or sum(entry.file_size for entry in entries) > MAX_BYTES:
            problems.append(f"unpacks to more than {MAX_MEMBERS:,} members or {MAX_BYTES:,} bytes")
        else:
            members = {entry.filename: _read(archive, entry) for entry in entries}
            counts = Counter(entry.filename for entry in entries)
            problems += (f"holds {name} more than once" for name, count in counts.items() if count > 1)
    except _DAMAGE:
        problems.append("cannot be opened: it is cut short or damaged")
    return members, [Mismatch(member=WHOLE_FILE, problem=problem) for problem in problems]


def _broken_seal(content: bytes) -> str | None:
    sealed, stated = content[:-_HASH_CHARS], content[-_HASH_CHARS:]
    if not sealed.endswith(_SEAL):
        return "has no seal at its end: it was cut short, added to or zipped again"
    return None if sha256(sealed).encode() == stated else "differs from its seal: it changed after the export"


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | None:
    # Only with these methods, and only when given a size, does zipfile stop unpacking at the stated size.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return None
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)
    except _DAMAGE:
        return None
