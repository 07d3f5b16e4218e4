"""What the readers share. A file that is not what it should be raises `ValueError`."""

import io
import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TypeVar
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pydantic import ValidationError

from kyb.screening.entry import Edition, Entry

# XML allows neither a bare ampersand nor a control character, and one would refuse the whole list.
_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_CONTROLS = bytes(set(range(1, 32)) - set(b"\t\r\n"))

_Source = TypeVar("_Source")


@contextmanager
def in_file(name: str) -> Iterator[None]:
    """Says which of a list's several files an error is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{error} (in {name})" if name else error) from None


def is_too_many(odd: int, total: int) -> bool:
    """A few odd rows are the publisher's slips. More mean another layout."""
    return odd > max(3, total / 100) or 0 < odd == total


def require_fields(rows: Sequence[Mapping[str, str]], *fields: str) -> None:
    """A field that none of a hundred rows fills has been renamed, and its names would be lost unnoticed."""
    for field in fields if len(rows) >= 100 else ():
        if not any(row.get(field) for row in rows):
            raise ValueError(f"none of its entries has the field {field}")


def named(read: Callable[[_Source], Entry], source: _Source) -> Entry | None:
    """None for an entry with no name, which leaves nothing to screen against."""
    try:
        return read(source)
    except ValidationError as error:
        if all(problem["loc"] != ("names",) for problem in error.errors()):
            raise
        return None


def edition(found: Sequence[Entry | None], published_at: datetime | None = None) -> Edition:
    entries = [entry for entry in found if entry]
    nameless = len(found) - len(entries)
    if is_too_many(nameless, len(found)):
        raise ValueError(f"{nameless:,} of its {len(found):,} entries have no name")
    if nameless:
        logging.getLogger(__name__).warning(
            "Entries of a list that have no name, and are left out: %d", nameless
        )
    return Edition(entries, published_at)


def is_xml(content: bytes) -> bool:
    return content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def is_json(content: bytes) -> bool:
    return content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"[{", b"[\n", b"[\r"))


def elements(content: bytes, root: str, *tags: str) -> Iterator[Element]:
    """Each element with one of the tags, then the root. Namespaces are dropped: publishers change them."""
    if is_xml(content):
        content = _BARE_AMPERSAND.sub(b"&amp;", content.translate(None, _CONTROLS))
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


def xml_entries(
    content: bytes, read: Callable[[Element], Entry], root: str, *tags: str
) -> tuple[list[Entry | None], Element]:
    """An entry for each element with one of the tags, and the root."""
    entries = []
    for element in elements(content, root, *tags):
        if element.tag in tags:
            entries.append(named(read, element))
    return entries, element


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
