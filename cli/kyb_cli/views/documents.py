"""A customer's documents."""

from collections.abc import Iterable

from rich.console import Group, RenderableType

from kyb.domain.customer.evidence import CheckedDocument
from kyb_cli.output import plain
from kyb_cli.views.layout import section, table


def documents_view(documents: Iterable[CheckedDocument]) -> RenderableType:
    return Group(*(section(document.document_id, _document(document)) for document in documents))


def _document(document: CheckedDocument) -> RenderableType:
    sent = f"{document.name}, attached on {document.at:%Y-%m-%d} by {document.by_name or document.by}"
    parts: list[RenderableType] = [plain(sent)]
    parts += (plain(note) for note in (document.note, document.screening_note, document.model_note) if note)
    if document.holders:
        parts.append(table(("Holder", "In the document", "Declared", "Page", "Read by"), _holders(document)))
    if document.seen:
        seen = ((each.name, each.holding, str(each.page)) for each in document.seen)
        parts.append(table(("Seen by a model, unverified", "Holding", "Page"), seen))
    if document.mentions:
        rows = ((each.name, each.about_name, each.about_share) for each in document.mentions)
        parts.append(table(("Declared", "Name", "Share"), rows))
    parts += (plain(objection, "yellow") for objection in document.objections if objection != document.note)
    return Group(*parts)


def _holders(document: CheckedDocument) -> Iterable[tuple[str, ...]]:
    for holder in document.holders:
        declared = _share(holder.declared_pct, "yes") if holder.declared else "no"
        yield holder.name, _share(holder.pct, "share not read"), declared, str(holder.page), holder.read_by
    for owner in document.missing:
        yield owner.name, "not a holder", _share(owner.pct, "yes"), "", ""


def _share(pct: float | None, otherwise: str) -> str:
    return otherwise if pct is None else f"{pct:g}%"
