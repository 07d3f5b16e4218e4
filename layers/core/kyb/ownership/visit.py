"""One step of the walk: find a corporate owner in its own register, and ask who owns it."""

from collections.abc import Iterable

from kyb.domain.answer import Missing
from kyb.domain.company import Company
from kyb.domain.identifiers import company_number
from kyb.domain.names import compare_company_names
from kyb.domain.party import OwnerAnswers, Party
from kyb.domain.value import Value
from kyb.sources.routing import Registries


class Visit(Value):
    party: str
    record: Company | Missing
    """The record under the party's identifier, which may prove to be another company's."""
    owners: OwnerAnswers | None = None
    """Asked for only when the record is this party's, and the company still exists."""


def look_up(target: Party, registries: Registries) -> Visit:
    record = _record(target, registries)
    if isinstance(record, Missing) or not confirms(record, target) or record.status == "dissolved":
        return Visit(party=target.id, record=record)
    return Visit(
        party=target.id, record=record, owners=OwnerAnswers(answers=tuple(registries.owners(record)))
    )


def can_look_up(party: Party) -> bool:
    return party.kind == "company" and bool(party.country and (party.number or party.lei))


def confirms(record: Company, party: Party) -> bool:
    """Filed numbers are unchecked text, and a filed name may be one that the company has since dropped."""
    return share_a_name(names_of(record), (party.name, *party.other_names))


def names_of(company: Company) -> tuple[str, ...]:
    return company.name, *company.other_names, *company.former_names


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
