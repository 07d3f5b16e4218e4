"""One step of the walk: find a corporate owner in its own register, and ask who owns it."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from kyb.domain.identity.country import within
from kyb.domain.identity.identifiers import company_number
from kyb.domain.identity.names import compare_company_names
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Officers
from kyb.domain.run.party import OwnerAnswers, Party
from kyb.domain.value import Value
from kyb.sources.registry import Registry
from kyb.sources.routing import Registries

MAX_DEPTH = 10
_NO_NUMBER = Missing(
    status="not_covered", detail="No number was filed for it, and its name leads to no one company's record."
)


class Visit(Value):
    party: str
    record: Company | Missing
    """The record under the party's identifier, which may prove to be another company's."""
    owners: OwnerAnswers | None = None
    """Asked for only when the record is this party's, and the company still exists."""
    officers: Officers | Missing | None = None
    """Asked for with the owners."""


def look_up(target: Party, registries: Registries, *, with_officers: bool = True) -> Visit:
    record = _record(target, registries) if target.number or target.lei else _by_name(target, registries)
    if isinstance(record, Missing):
        return _listed(target, registries) or Visit(party=target.id, record=record)
    if not confirms(record, target) or record.status == "dissolved":
        return Visit(party=target.id, record=record)
    # Side by side, since the next layer waits for both.
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(copy_context().run, registries.officers, record) if with_officers else None
        owners = OwnerAnswers(answers=tuple(registries.owners(record)))
    return Visit(party=target.id, record=record, owners=owners, officers=asked.result() if asked else None)


def can_look_up(party: Party, filed_in: str | None) -> bool:
    """Many registers have no place for a foreign number, so only a foreign company is sought by name."""
    if party.kind != "company" or not party.country:
        return False
    return bool(party.number or party.lei or (filed_in and not within(party.country, filed_in)))


def confirms(record: Company, party: Party) -> bool:
    """Filed numbers are unchecked text, and a filed name may be one that the company has since dropped."""
    return share_a_name(record.names, (party.name, *party.other_names))


def share_a_name(names: Iterable[str], others: tuple[str, ...]) -> bool:
    return any(compare_company_names(name, other) != "different" for name in names for other in others)


def _record(target: Party, registries: Registries) -> Company | Missing:
    record: Company | Missing = Missing(
        status="not_found", detail="Its number is not one that its register issues."
    )
    if target.country and target.number:
        try:
            number = company_number(target.number, target.country)
        except ValueError:
            pass
        else:
            record = registries.company(number, target.country)
    if target.country and target.lei and isinstance(record, Missing) and record.status != "unavailable":
        return registries.company_by_lei(target.lei, target.country)
    return record


def _by_name(target: Party, registries: Registries) -> Company | Missing:
    register = next(iter(_national(target, registries, "official")), None)
    row = _only_namesake(target, register) if register else _NO_NUMBER
    if isinstance(row, Missing):
        return row
    # A search row lacks the red flags of a full record.
    return registries.company(row.number, row.country) if row.number else row


def _listed(target: Party, registries: Registries) -> Visit | None:
    """A market's directory knows a company by name, and not by the number that its register gave it."""
    for directory in _national(target, registries, "directory"):
        row = _only_namesake(target, directory)
        listing = row if isinstance(row, Missing) else directory.owners(row)
        if isinstance(listing, Missing):
            if listing.status == "unavailable":
                return Visit(party=target.id, record=listing)
        elif listing.exemption:
            return Visit(party=target.id, record=row, owners=OwnerAnswers(answers=(listing,)))
    return None


def _national(target: Party, registries: Registries, standing: str) -> list[Registry]:
    covering = registries.covering(target.country or "", "legal_entity_data")
    return [registry for registry in covering if registry.countries and registry.standing == standing]


def _only_namesake(target: Party, register: Registry) -> Company | Missing:
    """A name that any other company bears, or once bore, could lead to the wrong people."""
    country = target.country or ""
    matches = register.search(target.name, country)
    if isinstance(matches, Missing):
        return matches if matches.status == "unavailable" else _NO_NUMBER
    rows = {row.number: row for row in matches.companies if confirms(row, target) and not row.is_branch}
    namesakes = [row for row in rows.values() if within(row.country, country)]
    if len(namesakes) != 1 or matches.may_go_on(lambda row: confirms(row, target)):
        return _NO_NUMBER
    (only,) = namesakes
    # A directory's other names are its name in another order. A register's may be trading names.
    names = (only.name, *only.other_names) if register.standing == "directory" else (only.name,)
    return only if any(compare_company_names(name, target.name) == "same" for name in names) else _NO_NUMBER
