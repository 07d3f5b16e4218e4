"""A customer's documents."""

from collections.abc import Iterable

from rich.console import Group, RenderableType

from kyb.domain.customer.mentions import CheckedDocument
from kyb_cli.output import plain
from kyb_cli.views.layout import section, table


def documents_view(documents: Iterable[CheckedDocument]) -> RenderableType:
    return Group(*(section(document.document_id, _document(document)) for document in documents))


def _document(document: CheckedDocument) -> RenderableType:
    sent = f"{document.name}, attached on {document.at:%Y-%m-%d} by {document.by_name or document.by}"
    parts: list[RenderableType] = [plain(sent)]
    if document.note:
        parts.append(plain(document.note))
    if document.mentions:
        rows = ((each.name, each.about_name, each.about_share) for each in document.mentions)
        parts.append(table(("Declared", "Name", "Share"), rows))
    return Group(*parts)
