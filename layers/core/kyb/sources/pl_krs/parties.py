"""Reads officers and owners from an extract, in which every person's name is a mask."""

import re
from collections.abc import Iterator
from decimal import Decimal

from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Officers
from kyb.domain.run.party import Capacity, Owner, Owners, Party, party_id
from kyb.sources.fields import Row, as_rows, in_office, named_company
from kyb.sources.pl_krs.companies import home_country, subject
from kyb.sources.shares import WHOLE, holder, shares, unidentified

_STAKE = re.compile(r"(?:WARTOŚ|WYSOKOŚ)\D*?(\d+(?:[ .]\d{3})*+(?:,\d\d?)?)(?![.,]?\d| ?(?:TYS|MLN|MIL))")
_OWNING_SECTIONS = re.compile("wspolni|akcjonariusz|komplementariusz", re.IGNORECASE)
"""Such as `wspolnicySpzoo`, `wspolnicyPartnerzy` and `jedynyAkcjonariusz`."""
_AGENTS = {"prokurenci": "PROKURENT", "pelnomocnicy": "PEŁNOMOCNIK"}
_PUBLIC_BODY = re.compile(r"(SKARB PAŃSTWA|GMINA|MIASTO|POWIAT|WOJEWÓDZTWO)\b")


def _party(entry: Row, *place: object) -> Party:
    """Two masked people can look alike, so a person is told apart by their place in the extract."""
    if "nazwa" not in entry:
        name = " ".join((*entry["imiona"].values(), *entry["nazwisko"].values()))
        return Party(id=party_id("PL", name, *place), name=name, kind="person")
    krs = entry.get("krs", {}).get("krs", "")
    # A foreign company's number is all zeros.
    if not krs.strip("0"):
        return Party(id=party_id("PL", entry["nazwa"]), name=entry["nazwa"], kind="company")
    return Party(id=party_id("PL", krs), name=entry["nazwa"], kind="company", number=krs, country="PL")


def _is_masked(party: Party) -> bool:
    return party.kind == "person" and "*" in party.name


def officers(extract: Row, provenance: Provenance) -> Officers:
    listed = [
        in_office(_party(entry, provenance.url), role, capacity)
        for entry, role, capacity in _offices(extract["dane"]["dzial2"])
    ]
    return Officers(
        officers=tuple(officer for officer in listed if not _is_masked(officer)),
        masked=tuple(filter(_is_masked, listed)),
        complete=bool(listed) and not any(map(_is_masked, listed)),
        provenance=provenance,
    )


def _offices(section: Row) -> Iterator[tuple[Row, str, Capacity]]:
    board = section.get("reprezentacja", {})
    for entry in board.get("sklad", ()):
        yield entry, entry.get("funkcjaWOrganie") or board.get("nazwaOrganu") or "REPREZENTACJA", "director"
    for entry in section.get("osobyReprezentujacePZ", ()):
        yield entry, "REPREZENTANT ODDZIAŁU", "director"
    for body in section.get("organNadzoru", ()):
        for entry in body.get("sklad", ()):
            yield entry, entry.get("funkcjaWOrganie") or body["nazwa"], "auxiliary"
    for heading, role in _AGENTS.items():
        for entry in section.get(heading, ()):
            yield entry, role, "auxiliary"


def owners(extract: Row, provenance: Provenance) -> Owners:
    section = extract["dane"]["dzial1"]
    entity = subject(section)
    listed = [
        _owner(entry, pct, provenance.url, position)
        for position, (entry, pct) in enumerate(_holdings(section))
    ]
    if name := entity.get("nazwaFormaPrawnaPrzedsiebiorcyZagranicznego"):
        listed.append(holder(named_company(name, provenance.url, home_country(section)), WHOLE))
    unlisted = unidentified("it lists the general partners of this partnership, and not its shareholders")
    has_shareholders = "KOMANDYTOWO-AKCYJNA" in entity.get("formaPrawna", "")
    return Owners(
        owners=tuple(listed), statements=(unlisted,) if has_shareholders else (), provenance=provenance
    )


def _holdings(section: Row) -> Iterator[tuple[Row, Decimal | None]]:
    capital = _amount(section.get("kapital", {}).get("wysokoscKapitaluZakladowego", {}).get("wartosc", "0"))
    for heading in filter(_OWNING_SECTIONS.search, section):
        for entry in as_rows(section[heading] or []):
            yield entry, WHOLE if heading == "jedynyAkcjonariusz" else _pct(entry, capital)


def _owner(entry: Row, pct: Decimal | None, *place: object) -> Owner:
    party = _party(entry, *place)
    is_public = bool(_PUBLIC_BODY.match(party.name)) and not (party.number or split_legal_form(party.name)[1])
    is_masked = _is_masked(party)
    return Owner(
        party=party, interests=(shares(pct),), protected=is_masked, masked=is_masked, public_body=is_public
    )


def _pct(entry: Row, capital: Decimal) -> Decimal | None:
    """The register gives a sentence such as "90 shares with a total value of 4 500,00 zł"."""
    if entry.get("czyPosiadaCaloscUdzialow"):
        return WHOLE
    sentence = " ".join(entry.get("posiadaneUdzialy", "").upper().split())
    if is_total := "ŁĄCZN" in sentence:
        sentence = sentence[sentence.index("ŁĄCZN") :]
    elif re.search(r"\b(KAŻD|PO\b)", sentence):
        # The value of each share, which is no total.
        return None
    values = _STAKE.findall(sentence)
    if len(values) != 1 or not 0 < _amount(values[0]) <= capital:
        return None
    pct = 100 * _amount(values[0]) / capital
    # Only holders of a tenth are listed, so a smaller value is likely that of one share.
    return pct if is_total or pct >= 10 else None


def _amount(text: str) -> Decimal:
    return Decimal(re.sub(r"[ .]", "", text).replace(",", "."))
