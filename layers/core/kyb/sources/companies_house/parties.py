"""Reads officers and people with significant control. A row that has ended reads as None."""

from kyb.domain.party import Officer, Owner, Party, PartyKind, party_id
from kyb.sources.companies_house.control import has_ceased, read_interests
from kyb.sources.companies_house.places import register_of
from kyb.sources.fields import (
    Row,
    as_birth_date,
    as_date,
    as_line,
    as_number,
    as_rows,
    organisation_id,
    person_id,
)


def read_officer(company_number: str, row: Row) -> Officer | None:
    if row.get("resigned_on"):
        return None
    role = row["officer_role"]
    if role.startswith("corporate-") or row.get("identification"):
        party = _organisation(company_number, row, "company")
    elif row.get("date_of_birth") or "," in row["name"]:
        party = _person(company_number, row)
    else:
        # Not written "SURNAME, Forenames": an old corporate officer can carry a person's role.
        party = _organisation(company_number, row, "other")
    return Officer(**party.model_dump(), role=role.replace("-", " "))


def read_owner(company_number: str, row: Row) -> Owner | None:
    if has_ceased(row):
        return None
    kind = row["kind"]
    if kind.startswith("super-secure"):
        return protected_owner(company_number, (row.get("links") or {}).get("self"))
    if kind.startswith("individual"):
        party = _person(company_number, row)
    else:
        party = _organisation(company_number, row, "company" if kind.startswith("corporate") else "other")
    return Owner(
        party=party,
        interests=read_interests(row.get("natures_of_control") or []),
        since=as_date(row.get("notified_on")),
        flagged_as_sanctioned=row.get("is_sanctioned") or False,
    )


def protected_owner(company_number: str, link: str | None = None) -> Owner:
    party = Party(id=party_id("protected", company_number, link), name="Protected person", kind="person")
    return Owner(party=party, interests=read_interests([]), protected=True)


def _person(company_number: str, row: Row) -> Party:
    name, born = as_line(row["name"]), as_birth_date(row.get("date_of_birth"))
    former_names = (
        f"{former.get('forenames') or ''} {former.get('surname') or ''}".strip()
        for former in as_rows(row.get("former_names") or [])
    )
    return Party(
        id=person_id(name, born, filed_at=f"GB/{company_number}"),
        name=name,
        kind="person",
        birth_date=born,
        nationality=row.get("nationality"),
        other_names=tuple(filter(None, former_names)),
    )


def _organisation(company_number: str, row: Row, kind: PartyKind) -> Party:
    name, identification = as_line(row["name"]), row.get("identification") or {}
    country = register_of(identification)
    number = as_number(identification.get("registration_number"), country)
    return Party(
        id=organisation_id(name, country, number, filed_at=f"GB/{company_number}"),
        name=name,
        kind=kind,
        number=number,
        country=country,
    )
