"""A document that was attached to a customer, and what is sent to attach one."""

import re
import unicodedata
from datetime import datetime
from typing import Annotated, Literal, NamedTuple
from urllib.parse import quote

from pydantic import ConfigDict, Field

from kyb.domain.errors import BadInput, Conflict, TooLarge
from kyb.domain.run.request import Line
from kyb.domain.value import Value

MAX_DOCUMENT_MB = 20
MAX_DOCUMENT_BYTES = MAX_DOCUMENT_MB * 1024 * 1024
MAX_DOCUMENTS = 100

PDF, TEXT = "application/pdf", "text/plain"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
Legibility = Literal[
    "text", "partly_read", "partly_pictures", "no_text", "encrypted", "damaged", "too_complex"
]
_LEGIBILITY_NOTES: dict[Legibility, str | None] = {
    "text": None,
    "partly_read": "It is long, so only its first part was read.",
    "partly_pictures": "Some of it is a picture or an embedded file, which was not read.",
    "no_text": "It has no text to search, like a photo or a scan.",
    "encrypted": "It is unreadable, because it is encrypted.",
    "damaged": "It is unreadable, because it is damaged.",
    "too_complex": "It is unreadable, because it needs more time or memory than is allowed.",
}
Screened = Literal["full", "partial", "none", "no_lists", "pending"]
"""How far the names in a document were screened when it was attached."""
_SCREENING_NOTES: dict[Screened | None, str] = {
    "full": "Its names were screened.",
    "partial": "Not all of its names could be screened. Read it, and screen the rest by hand.",
    "none": "Nobody in it was screened. Read it, and screen its names by hand.",
    "no_lists": "The lists were missing or stale when it was attached. Each later check screens its names.",
    "pending": "There was no time to screen it when it was attached. Each later check screens its names.",
    None: "It was attached before documents were screened. Each new check screens what text it has.",
}


class FileType(NamedTuple):
    media_type: str
    suffixes: tuple[str, ...]
    start: bytes
    """A pattern for its first bytes."""


_FILE_TYPES = (
    FileType("image/png", (".png",), rb"\x89PNG\r\n\x1a\n"),
    FileType("image/jpeg", (".jpg", ".jpeg"), rb"\xff\xd8\xff"),
    FileType("image/gif", (".gif",), rb"GIF8[79]a"),
    FileType("image/tiff", (".tif", ".tiff"), rb"II\*\x00|MM\x00\*"),
    FileType("image/webp", (".webp",), rb"RIFF....WEBP"),
    FileType("image/heic", (".heic", ".heif"), rb"....ftyp(hei[cx]|mif1)"),
    # Readers allow anything in a PDF's first kilobyte.
    FileType(PDF, (".pdf",), rb".{0,1024}?%PDF-\d"),
)
_SUFFIXES = {each.media_type: each.suffixes for each in _FILE_TYPES} | {
    DOCX: (".docx",),
    XLSX: (".xlsx",),
    TEXT: (".txt", ".csv", ".md"),
}
KNOWN_SUFFIXES = tuple(suffix for suffixes in _SUFFIXES.values() for suffix in suffixes)


class Attachment(Value):
    document_id: str
    name: str
    """As its sender called it."""
    sha256: str
    size: int
    media_type: str
    legibility: Legibility
    screening: Screened | None = Field(None, exclude_if=lambda screening: screening is None)
    """Absent for a document from before they were screened."""
    unwatched_names: int = Field(0, exclude_if=lambda count: not count)
    """How many lie past the limit of those that monitoring watches."""
    by: str
    by_name: str | None = None
    at: datetime

    @property
    def has_text(self) -> bool:
        return self.legibility in ("text", "partly_read", "partly_pictures")

    @property
    def needs_a_reader(self) -> bool:
        """It may name somebody whom no run can screen."""
        return self.legibility != "text" or self.screening == "partial"

    @property
    def is_unreadable(self) -> bool:
        return self.legibility in ("encrypted", "damaged", "too_complex")

    @property
    def note(self) -> str | None:
        return _LEGIBILITY_NOTES[self.legibility]

    @property
    def screening_note(self) -> str:
        too_many = " It has too many names to watch, so a daily check follows each change of a list."
        return _SCREENING_NOTES[self.screening] + (too_many if self.unwatched_names else "")

    @property
    def file_name(self) -> str:
        """Safe in a header and on a disk. Its ending is the true one, so text never opens as a program."""
        spelt = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "_." else "-" for c in self.name)
        # A file's name holds 255 bytes.
        safe = re.sub("-+", "-", spelt).encode()[-200:].decode(errors="ignore")
        stem, dot, ending = safe.rpartition(".") if "." in safe else (safe, "", "")
        safe = f"{stem.strip('.-') or self.document_id}{dot}{ending}".rstrip(".-")
        suffixes = _SUFFIXES[self.media_type]
        # A spreadsheet would run the formulas in a CSV file.
        is_true = safe.lower().endswith(".txt" if self.media_type == TEXT else suffixes)
        return safe if is_true else safe + suffixes[0]


class AttachedDocument(Attachment):
    run_id: str | None = None
    """Of the check that it started, because a name in it may be a listed party's."""


class Upload(Value):
    """Where to send a file: POST `fields` and then `file` to `url`, as a multipart form with no signature."""

    upload_id: str
    url: str
    fields: dict[str, str]


class NewDocument(Value):
    model_config = ConfigDict(extra="forbid")

    upload_id: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    name: Line


class PagePicture(Value):
    jpeg: str
    """In base64."""


class DocumentDownload(Attachment):
    url: str
    """Short-lived, and needs no other credentials."""


def type_by_content(content: bytes) -> str | None:
    matching = (each for each in _FILE_TYPES if re.match(each.start, content, re.DOTALL))
    return next((each.media_type for each in matching), None)


def type_by_name(name: str) -> str | None:
    return next((kind for kind, suffixes in _SUFFIXES.items() if name.lower().endswith(suffixes)), None)


def check_size(size: int) -> None:
    if size == 0:
        raise BadInput("The file is empty.")
    if size > MAX_DOCUMENT_BYTES:
        raise TooLarge(f"The file is larger than the limit of {MAX_DOCUMENT_MB} MB.")


def check_room(attached: int, most: int = MAX_DOCUMENTS) -> None:
    if attached >= most:
        raise Conflict(f"No more documents can be added: the limit is {most}.")


def as_attachment(file_name: str) -> str:
    """The `Content-Disposition` of a download. A header holds only ASCII, so any other name is encoded."""
    if file_name.isascii():
        return f'attachment; filename="{file_name}"'
    return f"attachment; filename*=UTF-8''{quote(file_name)}"
