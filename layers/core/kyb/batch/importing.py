"""The rows of an import, as they are sent to the stack."""

from kyb.api.client import Client, path
from kyb.batch.sheet import Sheet, fingerprint
from kyb.domain.customer.imported import ImportReceipt, NewImport
from kyb.domain.errors import KybError
from kyb.domain.run.screening import ListVersion


def imports_of(sheet: Sheet) -> dict[str, NewImport]:
    """By the request's fingerprint. Barred customers go first, so that the rest are checked against them."""
    imports = {
        fingerprint(it.request): NewImport(
            request=it.request, standing=it.standing, file=sheet.table.path.name
        )
        for it in sheet.entries
        if it.request and it.standing
    }
    return dict(
        sorted(imports.items(), key=lambda it: it[1].standing.status not in ("rejected", "restricted"))
    )


def send(client: Client, row: NewImport, *, dry_run: bool = False) -> ImportReceipt:
    body = row.model_dump(mode="json", exclude_defaults=True) | {"dry_run": dry_run}
    return ImportReceipt.model_validate(client.post(path("imports"), **body))


def require_lists(client: Client) -> None:
    """No approval accepts a screening that did not happen, so the whole book would become cases."""
    lists = [ListVersion.model_validate(each) for each in client.get(path("lists"))]
    if not lists:
        raise KybError("No sanctions list is on, so nobody could be screened. `kyb sources` says why.")
    if faults := [f"{used.list} is {used.fault}" for used in lists if used.fault]:
        raise KybError(
            f"An import needs current lists, and {', '.join(faults)}. `kyb lists update` loads them."
        )
