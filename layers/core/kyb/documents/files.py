"""What kind of file a document is, and the lines in it."""

import io
import json
import os
import re
import subprocess
import sys
import textwrap
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from kyb.documents.formats import plain, program
from kyb.documents.layout import Cell, Line, text_of
from kyb.domain.customer.attachment import DOCX, PDF, TEXT, XLSX, Legibility, type_by_content, type_by_name
from kyb.domain.errors import BadInput, TooLarge

TIMEOUT_S = 12
MAX_UNPACKED_MB = 100
_LONGEST_LINE = 1000
_KINDS = {PDF: "pdf", DOCX: "docx", XLSX: "xlsx"}
_MAIN_PARTS = {"word/document": DOCX, "xl/workbook.xml": XLSX}
_FAULTS: dict[int, Legibility] = {program.ENCRYPTED: "encrypted", program.DAMAGED: "damaged"}
# Office keeps an encrypted file in its older container, under this name.
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


@dataclass(frozen=True)
class File:
    media_type: str
    legibility: Legibility
    lines: Sequence[Line] = ()
    pictured_pages: Sequence[int] = ()
    """Those that show more than their text holds."""

    @property
    def text(self) -> str:
        return text_of(self.lines)


class _Unreadable(Exception):
    def __init__(self, legibility: Legibility) -> None:
        self.legibility = legibility


def read_file(name: str, content: bytes) -> File:
    """The content says what it is. The name only tells a damaged file from a kind that is not taken."""
    media_type, claimed = _office_type(content) or type_by_content(content), type_by_name(name)
    if media_type in _KINDS:
        return _read_apart(media_type, content)
    if media_type:
        return File(media_type, "no_text", pictured_pages=[1])
    if claimed in (None, TEXT) and (text := plain.decoded(content)) is not None:
        return _with_lines(TEXT, plain.read(text[: 5 * program.MAX_CHARACTERS]), [], len(text))
    if claimed:
        return File(claimed, "encrypted" if _ENCRYPTED_PACKAGE in content else "damaged")
    raise BadInput(
        "The file is not a PDF, a DOCX or XLSX file, an image or plain text. Save it as a PDF, and send that."
    )


def pictures(media_type: str, content: bytes, pages: Sequence[int]) -> list[str]:
    """The pages as JPEG, in base64. There are none of a file that cannot be drawn."""
    try:
        return _run(content, _KINDS.get(media_type, "image"), *map(str, pages)) if pages else []
    except _Unreadable:
        return []


def _office_type(content: bytes) -> str | None:
    if not content.startswith(b"PK"):
        return None
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return None
    # Python unpacks no more of a member than the size that is stated for it.
    if sum(member.file_size for member in members) > MAX_UNPACKED_MB * 1024 * 1024:
        raise TooLarge(f"The file unpacks to more than the limit of {MAX_UNPACKED_MB} MB.")
    kinds = (kind for part, kind in _MAIN_PARTS.items() for each in members if each.filename.startswith(part))
    return next(kinds, None)


def _read_apart(media_type: str, content: bytes) -> File:
    try:
        printed = _run(content, _KINDS[media_type])
    except _Unreadable as fault:
        return File(media_type, fault.legibility)
    pictured = sorted({page for page, *rest in printed if not rest})
    lines = (Line(row[0], tuple(Cell(*cell) for cell in row[1]), *row[2:]) for row in printed if row[1:])
    return _with_lines(media_type, lines, pictured)


def _run(content: bytes, *arguments: str) -> list[Any]:
    # It is given the libraries, and none of this function's credentials.
    kept = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "SYSTEMROOT") if name in os.environ}
    try:
        ended = subprocess.run(
            [sys.executable, "-P", program.__file__, *arguments],
            input=content,
            capture_output=True,
            timeout=TIMEOUT_S,
            env=kept | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
    except subprocess.TimeoutExpired:
        raise _Unreadable("too_complex") from None
    if ended.returncode:
        raise _Unreadable(_FAULTS.get(ended.returncode, "too_complex"))
    return [json.loads(line) for line in ended.stdout.splitlines()]


def _with_lines(media_type: str, lines: Iterable[Line], pictured: list[int], length: int = 0) -> File:
    kept, room = [], program.MAX_CHARACTERS
    for line in lines:
        cells = (cell._replace(text=_plain(cell.text[:room])) for cell in line.cells)
        if filled := tuple(cell for cell in cells if cell.text):
            kept += _wrapped(line._replace(cells=filled))
        room -= len(line.text) + 1
        if room < 0:
            break
    if room < -1 or length > 5 * program.MAX_CHARACTERS:
        return File(media_type, "partly_read", kept, pictured)
    legibility: Legibility = "partly_pictures" if pictured else "text"
    return File(media_type, legibility if kept else "no_text", kept, pictured)


def _wrapped(line: Line) -> list[Line]:
    """Work on a line grows faster than its length."""
    if len(line.text) <= _LONGEST_LINE:
        return [line]
    parts = textwrap.wrap(line.text, _LONGEST_LINE, break_on_hyphens=False)
    mark = max(cell.mark for cell in line.cells)
    return [Line(line.page, (Cell(part, 0, len(part), mark),), is_close=True) for part in parts]


def _plain(text: str) -> str:
    """Without ligatures, odd spaces or what cannot be seen, any of which would hide a name."""
    unseen = {ord(each): None for each in set(text) if unicodedata.category(each) in ("Cf", "Cs")}
    # A raised figure marks a footnote, and must not join the number before it.
    unseen |= dict.fromkeys(map(ord, "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    text = unicodedata.normalize("NFKC", text.translate(unseen)).strip()
    # A certificate may space out the letters of a name.
    return text.replace(" ", "") if re.fullmatch(r"([^\W\d] ){3,}[^\W\d]", text) else text
