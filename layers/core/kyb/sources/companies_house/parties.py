"""Reads officers and people with significant control, present and former."""

from kyb.domain.identity.legal_forms import words
from kyb.domain.run.party import Capacity, FormerParty, Officer, Owner, Party, PartyKind, party_id
from kyb.sources.companies_house.control import has_ceased, read_interests
from kyb.sources.companies_house.fields import birth_date_or_none, date_or_none, is_true, part
from kyb.sources.companies_house.places import place_of, place_of_address, register_of
from kyb.sources.fields import Row, as_line, as_number, as_rows, organisation_id, person_id

# Searched in order for a part of the role.
_CAPACITIES: dict[str, Capacity] = {
    "llp-": "member",
    "partner-": "member",
    "receiver": "receiver",
    "judicial-factor": "receiver",
    "cic-manager": "receiver",
    "secretary": "auxiliary",
    "authorised-to-accept": "auxiliary",
    "": "director",
}
_NAME_PARTS = ("forename", "forenames", "middle_name", "other_forenames", "surname")


def read_officer(company_number: str, row: Row) -> Officer | FormerParty:
    role = row["officer_role"]
    if role.startswith("corporate-") or (part(row, "identification") and not row.get("date_of_birth")):
        party = _organisation(company_number, row, "company")
    elif row.get("date_of_birth") or "," in row["name"]:
        party = _person(company_number, row)
    else:
        # Not written "SURNAME, Forenames": an old corporate officer can carry a person's role.
        party = _organisation(company_number, row, "other")
    in_words = role.replace("-", " ")
    if row.get("resigned_on"):
        return FormerParty(**dict(party), role=in_words, left_on=date_or_none(row["resigned_on"]))
    capacity = next(capacity for sign, capacity in _CAPACITIES.items() if sign in role)
    return Officer(**dict(party), role=in_words, capacity=capacity)


def read_owner(company_number: str, row: Row) -> Owner | FormerParty | None:
    """None for a protected person who has left, as there is no name to screen."""
    kind = row["kind"]
    if kind.startswith("super-secure"):
        return None if has_ceased(row) else protected_owner(company_number, part(row, "links").get("self"))
    if kind.startswith("individual"):
        party = _person(company_number, row)
    else:
        party = _organisation(company_number, row, "company" if kind.startswith("corporate") else "other")
    if has_ceased(row):
        return FormerParty(**dict(party), role="owner", left_on=date_or_none(row.get("ceased_on")))
    return Owner(
        party=party,
        interests=read_interests(row.get("natures_of_control") or []),
        since=date_or_none(row.get("notified_on")),
        flagged_as_sanctioned=is_true(row.get("is_sanctioned")),
    )


def protected_owner(company_number: str, link: str | None = None) -> Owner:
    party = Party(id=party_id("protected", company_number, link), name="Protected person", kind="person")
    return Owner(party=party, interests=read_interests([]), protected=True)


def _person(company_number: str, row: Row) -> Party:
    name, born = as_line(row["name"]), birth_date_or_none(row.get("date_of_birth"))
    return Party(
        id=person_id(name, born, filed_at=f"GB/{company_number}"),
        name=name,
        kind="person",
        birth_date=born,
        nationality=row.get("nationality"),
        other_names=_other_names(name, row),
        residence=place_of(row.get("country_of_residence")),
        address_country=place_of_address(row.get("address")),
    )


def _other_names(name: str, row: Row) -> tuple[str, ...]:
    """Former names, and any that the row's other fields spell with a word that `name` lacks."""
    in_parts = (*as_rows(row.get("former_names") or []), part(row, "name_elements"))
    written = [" ".join(str(parts[key]) for key in _NAME_PARTS if parts.get(key)) for parts in in_parts]
    written.append(str(part(row, "identity_verification_details").get("preferred_name") or ""))
    known = set(words(name))
    return tuple(dict.fromkeys(other for other in written if not known.issuperset(words(other))))


def _organisation(company_number: str, row: Row, kind: PartyKind) -> Party:
    name, identification = as_line(row["name"]), part(row, "identification")
    country = register_of(identification)
    number = as_number(str(identification.get("registration_number") or ""), country)
    fields = ("country_registered", "place_registered", "legal_authority")
    return Party(
        id=organisation_id(name, country, number, filed_at=f"GB/{company_number}"),
        name=name,
        kind=kind,
        number=number,
        country=country,
        # Also where the places conflict, and so name no register.
        residence=place_of(", ".join(str(identification.get(field) or "") for field in fields)),
        address_country=place_of_address(row.get("principal_office_address") or row.get("address")),
    )
