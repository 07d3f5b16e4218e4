"""What kind of file a document is, and the text in it."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass

from kyb.customers import pdf_text
from kyb.domain.customer.attachment import PDF, TEXT, Legibility, type_by_content, type_by_name
from kyb.domain.errors import BadInput

MAX_CHARACTERS = 200_000
PDF_TIMEOUT_S = 12
_PDF_FAULTS: dict[int, Legibility] = {pdf_text.ENCRYPTED: "encrypted", pdf_text.DAMAGED: "damaged"}
# Among all code pages, a short text in one of these is too often taken for an exotic one.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1250", "cp1251", "cp1253"]
_NOT_TEXT = re.compile(r"[\x00-\x08]")


@dataclass(frozen=True)
class FileText:
    media_type: str
    legibility: Legibility
    text: str = ""


def read_file(name: str, content: bytes) -> FileText:
    """The content says what it is. The name only tells a damaged file from a kind that is not taken."""
    media_type, claimed = type_by_content(content), type_by_name(name)
    if media_type == PDF:
        return _read_pdf(content)
    if media_type:
        return FileText(media_type, "no_text")
    if claimed in (None, TEXT) and (text := _decoded(content)) is not None:
        return _with_text(TEXT, text)
    if claimed:
        return FileText(claimed, "damaged")
    raise BadInput("The file is not a PDF, an image or plain text. Save it as a PDF, and send that.")


def _decoded(content: bytes) -> str | None:
    # Imported here, to keep the API's cold start short.
    from charset_normalizer import from_bytes

    fitting = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1)
    # Bytes that are valid UTF-8 are hardly ever anything else, however odd the text looks.
    chosen = next((each for each in fitting if "utf_8" in each.could_be_from_charset), fitting.best())
    return None if chosen is None or _NOT_TEXT.search(str(chosen)) else str(chosen)


def _read_pdf(content: bytes) -> FileText:
    # It is given the libraries, and none of this function's credentials.
    kept = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "SYSTEMROOT") if name in os.environ}
    try:
        ended = subprocess.run(
            [sys.executable, "-P", pdf_text.__file__, str(MAX_CHARACTERS)],
            input=content,
            capture_output=True,
            timeout=PDF_TIMEOUT_S,
            env=kept | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
    except subprocess.TimeoutExpired:
        return FileText(PDF, "too_complex")
    if ended.returncode:
        return FileText(PDF, _PDF_FAULTS.get(ended.returncode, "too_complex"))
    return _with_text(PDF, ended.stdout.decode())


def _with_text(media_type: str, text: str) -> FileText:
    if not text.strip():
        return FileText(media_type, "no_text")
    legibility: Legibility = "partly_read" if len(text) > MAX_CHARACTERS else "text"
    return FileText(media_type, legibility, text[:MAX_CHARACTERS])
