"""What is kept of a document beside its bytes: its lines, and what was read from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import TypeAdapter

from kyb.documents.candidates import names_in, names_in_title
from kyb.documents.formats import plain
from kyb.documents.holders import read_holders
from kyb.documents.layout import Line, text_of
from kyb.documents.tables import Table, tables
from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.reading import Named, Reading
from kyb.storage import attachments

_LINES = TypeAdapter(list[Line])


@dataclass(frozen=True)
class Contents:
    lines: Sequence[Line]
    reading: Reading
    file_name: str = ""

    @property
    def text(self) -> str:
        return text_of(self.lines)

    @cached_property
    def tables(self) -> list[Table]:
        return list(tables(self.lines))

    @cached_property
    def names(self) -> list[Named]:
        """A model may raise an alarm, so what it saw in a picture is screened too."""
        seen = (
            Named(name=each.name, standing="name", quote=f"{each.name} (as a model saw it)", page=each.page)
            for each in self.reading.seen
        )
        return [*seen, *names_in(self.lines, self.reading.holders), *names_in_title(self.file_name)]


def store(customer_id: str, sha256: str, contents: Contents) -> None:
    attachments.store_part(customer_id, sha256, "lines.json", _LINES.dump_json(list(contents.lines)))
    attachments.store_part(customer_id, sha256, "reading.json", contents.reading.model_dump_json().encode())


def load(customer_id: str, document: Attachment, company: str) -> Contents:
    def part(name: str) -> bytes:
        return attachments.read_part(customer_id, document.sha256, name)

    if document.screening is not None:
        reading = Reading.model_validate_json(part("reading.json"))
        return Contents(_LINES.validate_json(part("lines.json")), reading, document.name)
    # An earlier release kept only the text.
    lines = list(plain.read(part("txt").decode())) if document.has_text else []
    return Contents(lines, Reading(holders=tuple(read_holders(lines, company))), document.name)
