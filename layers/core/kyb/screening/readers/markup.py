"""CSV and XML as the readers need them. A file that is not what it should be raises `ValueError`."""

import csv
import io
from collections.abc import Iterator
from datetime import UTC, datetime
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def is_xml(content: bytes) -> bool:
    return content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def rows(content: bytes) -> Iterator[list[str]]:
    """Trimmed cells, without the blank rows."""
    reader = csv.reader(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline=""), strict=True)
    try:
        for row in reader:
            # OFAC ends its files with the old end-of-file character.
            if any(cells := [cell.strip().strip("\x1a") for cell in row]):
                yield cells
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text") from None
    except csv.Error as error:
        raise ValueError(f"it is cut short or damaged at line {reader.line_num} ({error})") from None


def elements(content: bytes, root: str, *tags: str) -> Iterator[Element]:
    """Each element with one of the tags, then the root. Namespaces are dropped: publishers change them."""
    try:
        for _, element in ElementTree.iterparse(io.BytesIO(content)):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag in tags:
                yield element
                element.clear()
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"it is cut short, or is not the published XML ({error})") from None
    if element.tag != root:
        raise ValueError(f"its root element is <{element.tag[:40]}>, not <{root}>")
    yield element


def text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def texts(element: Element, path: str) -> tuple[str, ...]:
    return tuple(found.text or "" for found in element.iterfind(path))


def moment(written: str, layout: str) -> datetime | None:
    """A publication date. It is only shown, so one that cannot be read is no reason to refuse a list."""
    try:
        return datetime.strptime(written.strip(), layout).replace(tzinfo=UTC)
    except ValueError:
        return None


def surname_first(surname: str, given: str) -> str:
    return ", ".join(part for part in (surname.strip(), given.strip()) if part)
