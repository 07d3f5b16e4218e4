"""Reads officers and owners from an entity of the RPO."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Officers
from kyb.domain.run.party import Capacity, FormerParty, Owners, Party
from kyb.sources.fields import Row, as_date, departed, gone, in_office, joined, named_company, named_person
from kyb.sources.shares import ONLY_A_SOLE_SHAREHOLDER, WHOLE, holder, unidentified, why_none
from kyb.sources.sk_rpo.entries import country, current, entries, latest

_Standing = Literal["owner", "receiver", "auxiliary"]

_SOLE_SHAREHOLDER = "94"
_BY_CODE: dict[str, _Standing] = {
    "99": "owner",
    _SOLE_SHAREHOLDER: "owner",
    "98": "auxiliary",
    "24": "auxiliary",
}
# The other codes of the list of stakeholders are not published with the service, so their words are read.
_BY_WORDS: dict[_Standing, re.Pattern[str]] = {
    "owner": re.compile("spoločník|akcionár|komandit|komplementár", re.IGNORECASE),
    "receiver": re.compile("likvidátor|správca", re.IGNORECASE),
    "auxiliary": re.compile("dozor|kontrol|prokur|vedúci|zástupca", re.IGNORECASE),
}
_SOLE_TRADERS = re.compile(r"10\d|110")


def officers(record: Row, provenance: Provenance) -> Officers:
    offices = list(_offices(record))
    serving = tuple(
        in_office(_party(entry, provenance), _role(entry), capacity)
        for entry, capacity in offices
        if not entry.get("validTo")
    )
    if not serving and (trader := _trader(record, provenance)):
        serving = (in_office(trader, "Podnikateľ"),)
    return Officers(
        officers=serving,
        former=gone(_former([entry for entry, _ in offices], provenance), serving),
        complete=any(officer.capacity != "auxiliary" for officer in serving),
        provenance=provenance,
    )


def _offices(record: Row) -> Iterator[tuple[Row, Capacity]]:
    for entry in entries(record, "statutoryBodies"):
        yield entry, "receiver" if _BY_WORDS["receiver"].search(_role(entry)) else "director"
    for entry in entries(record, "stakeholders"):
        if (standing := _standing(entry)) != "owner":
            yield entry, "receiver" if standing == "receiver" else "auxiliary"


def owners(record: Row, provenance: Provenance) -> Owners:
    if trader := _trader(record, provenance):
        return Owners(owners=(holder(trader, WHOLE),), provenance=provenance)
    holdings = [entry for entry in entries(record, "stakeholders") if _standing(entry) == "owner"]
    members = [entry for entry in holdings if not entry.get("validTo")]
    parties = [_party(entry, provenance) for entry in members]
    deposits = [(_party(entry, provenance), entry) for entry in current(record, "deposits") if _name(entry)]
    if [_code(entry) for entry in members] == [_SOLE_SHAREHOLDER]:
        pcts = {_key(parties[0]): WHOLE}
    else:
        pcts = _percentages(record, parties, deposits)
    # Whoever has a deposit is a member, also where the list of members lacks them.
    listed = set(map(_key, parties))
    parties += {_key(party): party for party, _ in deposits if _key(party) not in listed}.values()
    unknown = dict.fromkeys(_role(entry) for entry in current(record, "stakeholders") if not _standing(entry))
    doubts = tuple(unidentified(f'"{role}", a kind of stakeholder that may be an owner') for role in unknown)
    present = tuple(holder(party, pcts.get(_key(party))) for party in parties)
    return Owners(
        owners=present,
        former=gone(_former(holdings, provenance), parties),
        statements=doubts or why_none(present, ONLY_A_SOLE_SHAREHOLDER),
        provenance=provenance,
    )


def _percentages(record: Row, members: list[Party], deposits: list[tuple[Party, Row]]) -> dict[str, Decimal]:
    """By name, which is all that ties a deposit to its owner. None, unless they come to the capital."""
    capital = next(
        (_amount(entry["value"]) for entry in current(record, "equities") if entry.get("value")), None
    )
    if not capital or max(Counter(map(_key, members)).values(), default=0) > 1:
        return {}
    as_listed = [(_key(party), _amount(entry.get("amount") or 0)) for party, entry in deposits]
    # The register sometimes lists a deposit twice.
    for amounts in (as_listed, list(dict.fromkeys(as_listed))):
        total = sum(amount for _, amount in amounts)
        # Sums that were converted from crowns are rounded one by one.
        if total and abs(total - capital) <= len(amounts):
            held = {name: sum(amount for key, amount in amounts if key == name) for name, _ in amounts}
            return {name: WHOLE * amount / total for name, amount in held.items()}
    return {}


def _amount(number: float) -> Decimal:
    return Decimal(str(number))


def _key(party: Party) -> str:
    return re.sub(r"\W", "", party.name.casefold())


def _code(entry: Row) -> str:
    return str(entry["stakeholderType"].get("code"))


def _role(entry: Row) -> str:
    return str((entry.get("statutoryBodyMember") or entry["stakeholderType"])["value"])


def _standing(entry: Row) -> _Standing | None:
    """Of a stakeholder. The same codes mean other things among the statutory bodies."""
    by_words = (standing for standing, words in _BY_WORDS.items() if words.search(_role(entry)))
    return _BY_CODE.get(_code(entry)) or next(by_words, None)


def _former(listed: list[Row], provenance: Provenance) -> Iterator[FormerParty]:
    for entry in listed:
        if entry.get("validTo") and _name(entry):
            yield departed(_party(entry, provenance), _role(entry), as_date(entry["validTo"]))


def _name(entry: Row) -> str:
    # The formatted name holds titles, and even roles.
    person = entry.get("personName", {})
    parts = joined(*person.get("givenNames", ()), *person.get("familyNames", ()), by=" ")
    return parts or entry.get("fullName") or person.get("formatedName") or ""


def _party(entry: Row, provenance: Provenance) -> Party:
    place = country(entry.get("address", {}))
    if person := entry.get("personName"):
        given = person.get("givenNames", ())
        born_as = tuple(joined(*given, surname, by=" ") for surname in person.get("givenFamilyNames", ()))
        return named_person(_name(entry), provenance.url, residence=place, other_names=born_as)
    number = str(entry.get("identifier", ""))
    return named_company(_name(entry), provenance.url, place or ("SK" if number.isdigit() else None), number)


def _trader(record: Row, provenance: Provenance) -> Party | None:
    if not _SOLE_TRADERS.fullmatch(str(latest(record, "legalForms").get("value", {}).get("code"))):
        return None
    if len(named := current(record, "statutoryBodies")) == 1:
        return _party(named[0], provenance)
    # The firm bears the trader's name, to which a description may be added after a dash.
    return named_person(latest(record, "fullNames")["value"].partition(" - ")[0], provenance.url)
