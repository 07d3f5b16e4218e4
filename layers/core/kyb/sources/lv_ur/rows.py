"""Reads the rows of the Latvian register's tables."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.identity.people import same_person_name
from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company, CompanyStatus
from kyb.domain.run.party import Capacity, Interest, Officer, Owner, Owners, Party
from kyb.sources.fields import Row, as_birth_date, as_date, as_line, in_office, named_company, named_person
from kyb.sources.shares import WHOLE, holder, unidentified

_BRANCHES = ("FIL", "AKF", "PAR")
_QUOTES = re.compile('["“”„«»]')
_RECEIVERS = re.compile("LIQUIDATOR|ADMINISTRATOR|INSOLVENCY")
_AUXILIARIES = re.compile("COUNCIL|SUPERVIS|AUDIT|PROCUR")


class MemberRow(NamedTuple):
    party: Party | None
    """None where a depository or a group of joint owners stands for the holders."""
    capital: Decimal
    currency: str | None


def proper_name(name: str) -> str:
    """The legal form may stand first or last, spelled out or not, so a search leaves it out."""
    stem = set(split_legal_form(name)[0])
    kept = [word for word in _QUOTES.sub(" ", name).split() if stem.intersection(words(word))]
    return " ".join(kept).strip(",") or name


def company(row: Row, provenance: Provenance) -> Company:
    number, closed = str(int(row["regcode"])), (row.get("closed") or "").strip()
    ended_on = as_date(row.get("terminated"))
    status: CompanyStatus = "unknown" if closed else "active"
    if ended_on or closed in ("L", "R"):
        status = "dissolved"
    return Company(
        name=as_line(row["name"]),
        country="LV",
        number=number,
        status=status,
        status_text=f"closed: {closed}" if closed else None,
        incorporated_on=as_date(row.get("registered")),
        dissolved_on=ended_on,
        address=row.get("address"),
        legal_form=row.get("type_text"),
        vat=f"LV{number}" if len(number) == 11 else None,
        is_branch=row["type"] in _BRANCHES,
        provenance=provenance,
    )


def party(row: Row, provenance: Provenance) -> Party:
    filed_at = f"LV/{row['at_legal_entity_registration_number']}"
    match row["entity_type"]:
        case "NATURAL_PERSON":
            surname, *given = as_line(row["name"]).split()
            return named_person(" ".join((*given, surname)), filed_at, _birth_date(row, provenance))
        case "LEGAL_ENTITY":
            return named_company(row["name"], filed_at, "LV", row.get("legal_entity_registration_number"))
        case "FOREIGN_ENTITY":
            return named_company(row["name"], filed_at)
    raise ValueError("a kind of party that is not known")


def _birth_date(row: Row, provenance: Provenance) -> str | None:
    """An older identity number begins with the day, the month and two digits of the year."""
    if stated := as_birth_date(row.get("birth_date") or ""):
        return stated
    if parts := re.match(r"(\d\d)(\d\d)(\d\d)-", row.get("latvian_identity_number_masked") or ""):
        day, month, year = map(int, parts.groups())
        century = 2000 if 2000 + year <= provenance.retrieved_at.year else 1900
        with suppress(ValueError):
            return date(century + year, month, day).isoformat()
    return None


def officer(row: Row, provenance: Provenance) -> Officer:
    position, body = row.get("position") or "", row.get("governing_body") or ""
    capacity: Capacity = "director"
    if _RECEIVERS.search(position):
        capacity = "receiver"
    elif _AUXILIARIES.search(position + body):
        capacity = "auxiliary"
    role = (position or body or "officer").replace("_", " ").capitalize()
    return in_office(party(row, provenance), role, capacity)


def holding(row: Row, provenance: Provenance) -> MemberRow:
    number, value = (
        Decimal(str(row.get(column) or 0)) for column in ("number_of_shares", "share_nominal_value")
    )
    if not (number * value).is_finite():
        raise ValueError("no amount")
    stands_for_others = row["entity_type"] in ("DEPOSITORY", "JOINT_OWNERS")
    if stands_for_others and (name := (row.get("name") or "").strip()):
        group = named_company(name, provenance.url).model_copy(update={"kind": "other"})
        return MemberRow(group, number * value, row.get("share_currency"))
    return MemberRow(
        None if stands_for_others else party(row, provenance), number * value, row.get("share_currency")
    )


def with_shares(holdings: list[MemberRow], provenance: Provenance, *, complete: bool) -> Owners:
    """A share is a part of the sum of all the rows, so one row of unknown size leaves every share unknown."""
    currencies = {each.currency for each in holdings}
    is_known = complete and len(currencies) == 1 and all(each.capital > 0 for each in holdings)
    capital = sum(each.capital for each in holdings)
    # A holder has a row for each class of shares.
    parties = {each.party.id: each.party for each in holdings if each.party}
    owners = []
    for member in parties.values():
        own = sum(each.capital for each in holdings if each.party and each.party.id == member.id)
        owners.append(holder(member, WHOLE * own / capital if is_known else None))
    unnamed = unidentified(
        "some shares are held through a depository or jointly, by holders whom it does not name"
    )
    statements = () if all(each.party for each in holdings) else (unnamed,)
    return Owners(owners=tuple(owners), statements=statements, complete=complete, provenance=provenance)


def beneficial_owner(row: Row, provenance: Provenance) -> Party:
    return named_person(
        f"{row['forename'] or ''} {row['surname'] or ''}",
        f"LV/{row['legal_entity_registration_number']}",
        _birth_date(row, provenance),
        nationality=(row.get("nationality") or "").replace(";", ", ") or None,
        residence=parse_jurisdiction(row.get("residence") or ""),
    )


def with_beneficial_owners(found: Owners, people: list[Party], *, has_shares: bool) -> Owners:
    """They are filed with no share and no kind of control. One who is also a member stays one party."""
    owners = list(found.owners)
    for person in people:
        position = next((at for at, owner in enumerate(owners) if _is_same(owner.party, person)), None)
        if position is None:
            owners.append(Owner(party=person, interests=(Interest(interest="control"),), ultimate=True))
        else:
            owners[position] = owners[position].model_copy(update={"party": person})
    statements = found.statements
    if has_shares and people and not (found.owners or statements):
        statements = (unidentified("it has beneficial owners on record, but no holder of its shares"),)
    return found.model_copy(update={"owners": tuple(owners), "statements": statements})


def _is_same(member: Party, person: Party) -> bool:
    is_namesake = member.kind == "person" and same_person_name(member.name, person.name)
    return is_namesake and member.birth_date == person.birth_date
