"""Reads officers and owners from the public register's record, most of whose entries are former ones."""

import json
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Officers
from kyb.domain.run.party import Capacity, Interest, Owner, Owners, Party, party_id
from kyb.sources.cz_ares.companies import current, entries
from kyb.sources.fields import Row, as_date, departed, gone, in_office, joined, named_company, named_person
from kyb.sources.shares import (
    ONLY_A_SOLE_SHAREHOLDER,
    WHOLE,
    as_percentage,
    shares,
    unaccounted,
    unidentified,
    why_none,
)

_TRUST = re.compile(r"sv[ěe][řr]ensk|\btrustee", re.IGNORECASE)
_PUBLIC_BODIES = ("325", "801", "804")
"""The legal forms of an organ of the state, a municipality and a region."""
_LISTS_IN_A_BODY = {"spolecnik", "spolecnyPodil", "uvolnenyPodil", "clenoveOrganu", "pocetClenu"}
_HIDDEN = "A person whom the register hides"


class _Engagement(NamedTuple):
    """One entry that ties a party to the company."""

    entry: Row
    party: Party
    left_on: date | None

    @property
    def role(self) -> str:
        function = self.entry.get("clenstvi", {}).get("funkce", {})
        return str(function.get("nazev") or self.entry.get("nazevAngazma") or "člen orgánu")

    @property
    def is_hidden(self) -> bool:
        return self.party.name == _HIDDEN


def _engagement(entry: Row, enclosing: tuple[Row, ...], filed_at: str) -> _Engagement:
    """An entry is current when neither it nor anything that encloses it has been struck out."""
    struck_out = [row["datumVymazu"] for row in (entry, *enclosing) if row.get("datumVymazu")]
    left_on = as_date(min(struck_out, default=None))
    party = _party(entry, filed_at)
    if party is None and not (left_on or entry.get("skrytyUdaj")):
        raise ValueError("an entry that names nobody")
    return _Engagement(
        entry, party or Party(id=party_id(filed_at, entry), name=_HIDDEN, kind="other"), left_on
    )


def _party(entry: Row, filed_at: str) -> Party | None:
    if company := entry.get("pravnickaOsoba"):
        country = company.get("adresa", {}).get("kodStatu") or ("CZ" if company.get("ico") else None)
        # A foreign company's IČO is no number in its own register.
        number = company.get("ico") if country == "CZ" else None
        name = company.get("obchodniJmeno") or company.get("textOsoba")
        return named_company(name, filed_at, country, number) if name else None
    person = entry.get("fyzickaOsoba", {})
    # An old entry has only a line of text, in which an address follows the name.
    name = (
        joined(person.get("jmeno"), person.get("prijmeni"), by=" ")
        or person.get("textOsoba", "").split(",")[0]
    )
    if not name:
        return None
    home = person.get("bydliste") or person.get("adresa") or {}
    born, nationality = person.get("datumNarozeni"), person.get("statniObcanstvi")
    return named_person(name, filed_at, born, nationality=nationality, residence=home.get("kodStatu"))


def officers(record: Row, provenance: Provenance) -> Officers:
    listed = list(_offices(record, provenance.url))
    named = [(office, capacity) for office, capacity in listed if not office.is_hidden]
    serving = tuple(in_office(it.party, it.role, capacity) for it, capacity in named if not it.left_on)
    former = (departed(it.party, it.role, it.left_on) for it, _ in named if it.left_on)
    hides_one = any(office.is_hidden and not office.left_on for office, _ in listed)
    return Officers(
        officers=serving,
        former=gone(former, serving),
        complete=any(officer.capacity != "auxiliary" for officer in serving) and not hides_one,
        provenance=provenance,
    )


def _offices(record: Row, filed_at: str) -> Iterator[tuple[_Engagement, Capacity]]:
    bodies: dict[str, Capacity] = {"statutarniOrgany": "director", "ostatniOrgany": "auxiliary"}
    for field, usual in bodies.items():
        for body in entries(record, field):
            capacity = "receiver" if "LIKVID" in body.get("typOrganu", "") else usual
            for entry in entries(body, "clenoveOrganu"):
                yield _engagement(entry, (body,), filed_at), capacity
                # A company on a board acts through the people whom it names.
                for delegate in entries(entry.get("pravnickaOsoba", {}), "zastoupeni"):
                    yield _engagement(delegate, (entry, body), filed_at), capacity
    for trader in entries(record, "podnikatel"):
        yield _engagement(trader["osobaPodnikatel"], (trader,), filed_at), "director"


def owners(record: Row, provenance: Provenance) -> Owners:
    listed = [*_members(record, provenance.url), *_sole_owners(record, provenance.url)]
    present = tuple(_owner(holding, stake) for holding, stake in listed if not holding.left_on)
    former = (departed(it.party, it.role, it.left_on) for it, _ in listed if it.left_on and not it.is_hidden)
    statements = unaccounted(present) + why_none(present, ONLY_A_SOLE_SHAREHOLDER)
    if sum(len(current(body, "clenoveOrganu")) for body in current(record, "akcionari")) > 1:
        statements += (unidentified("it has several shareholders, of whom only some may be on record"),)
    return Owners(
        owners=present,
        former=gone(former, (owner.party for owner in present)),
        statements=statements,
        provenance=provenance,
    )


def _bodies(record: Row, field: str) -> Iterator[Row]:
    """A list that is not known could hold an owner."""
    for body in entries(record, field):
        lists = {name for name, value in body.items() if value and isinstance(value, list | dict)}
        if not body.get("datumVymazu") and not lists <= _LISTS_IN_A_BODY:
            raise ValueError("a list that is not known")
        yield body


def _members(record: Row, filed_at: str) -> Iterator[tuple[_Engagement, Interest]]:
    for body in _bodies(record, "spolecnici"):
        for member in entries(body, "spolecnik"):
            remarks = [share.get("text") for share in current(member, "podil")]
            entry = member["osoba"] | {"text": remarks}
            yield _engagement(entry, (member, body), filed_at), shares(_total_pct(member))
        for joint in entries(body, "spolecnyPodil"):
            for entry in entries(joint, "podilnik"):
                yield _engagement(entry, (joint, body), filed_at), _some_of(_total_pct(joint))


def _sole_owners(record: Row, filed_at: str) -> Iterator[tuple[_Engagement, Interest]]:
    """The register names a shareholder only where there is just one."""
    holdings = [
        _engagement(entry, (body,), filed_at)
        for body in _bodies(record, "akcionari")
        for entry in entries(body, "clenoveOrganu")
    ]
    holdings += [_engagement(it["osobaPodnikatel"], (it,), filed_at) for it in entries(record, "podnikatel")]
    is_sole = len([holding for holding in holdings if not holding.left_on]) == 1
    for holding in holdings:
        yield holding, shares(WHOLE if is_sole else None)


def _owner(holding: _Engagement, stake: Interest) -> Owner:
    # Only free text tells of a trustee, whose own part in the holding may be nothing.
    if _TRUST.search(json.dumps(holding.entry, ensure_ascii=False)):
        stake = _some_of(stake.max_pct).model_copy(update={"via": "trust"})
    return Owner(
        party=holding.party,
        interests=(stake,),
        since=as_date(holding.entry.get("datumZapisu")),
        protected=holding.is_hidden,
        public_body=holding.entry.get("pravnickaOsoba", {}).get("pravniForma") in _PUBLIC_BODIES,
    )


def _some_of(pct: Decimal | None) -> Interest:
    return Interest(interest="shares", min_pct=0 if pct else None, max_pct=pct)


def _total_pct(member: Row) -> Decimal | None:
    """One member can hold several shares."""
    parts = [_pct(share.get("velikostPodilu", {})) for share in current(member, "podil")]
    known = [part for part in parts if part is not None]
    return sum(known, Decimal(0)) if known and known == parts else None


def _pct(size: Row) -> Decimal | None:
    """A semicolon is the decimal point of a percentage, and the bar of a fraction."""
    kind, text = size.get("typObnos"), size.get("hodnota", "")
    if kind == "PROCENTA":
        return as_percentage(f"{text.replace(';', ',').removesuffix('%')}%")
    bar = "[;/]" if kind == "ZLOMEK" else "/"
    if fraction := re.fullmatch(rf"\s*(\d+)\s*{bar}\s*([1-9]\d*)\s*", text):
        pct = WHOLE * int(fraction[1]) / int(fraction[2])
        return pct if 0 < pct <= WHOLE else None
    return as_percentage(text)
