"""Poland's court register (KRS). It cannot be searched by name, and it masks every person."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

from kyb.domain.answer import Missing, Provenance
from kyb.domain.company import Company, CompanyStatus, Officers, RedFlag
from kyb.domain.party import Interest, Officer, Owner, Owners, Party, party_id
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, not_found, segment

T = TypeVar("T")

_BASE_URL = "https://api-krs.ms.gov.pl"
_BOOKS = ("P", "S")
"""Businesses; associations and foundations."""
_WINDING_UP = re.compile(r"likwidac|upadlos|restrukturyz|uklad|naprawcz|rozwiazan", re.IGNORECASE)
_WINDING_UP_SUFFIX = re.compile(r"\bW (LIKWIDACJI|UPADŁOŚCI|RESTRUKTURYZACJI)\b")
_MERGER = re.compile(r"polacz|podzial|przeksztal", re.IGNORECASE)
_STAKE = re.compile(r"(?:WARTOŚ|WYSOKOŚ)\D*?(\d+(?:[ .]\d{3})*+(?:,\d\d?)?)(?![.,]?\d| ?(?:TYS|MLN|MIL))")
_UNKNOWN_STAKE = Interest(interest="shares")


def _extract(kind: str, number: str, book: str) -> Question:
    path = f"/api/krs/{kind}/{segment(number.zfill(10))}"
    return Question("extract", path, {"rejestr": book, "format": "json"}, may_be_absent=True)


class PolishCourtRegister(Registry):
    source = Source(
        name="pl_krs",
        title="Poland's court register (KRS)",
        base_url=_BASE_URL,
        offers="Polish companies by KRS number, and their corporate shareholders; people's names are masked",
        probe=replace(_extract("OdpisAktualny", "0000010681", "P"), may_be_absent=False),
        probe_field="odpis",
    )
    countries = frozenset({"PL"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    calls = {"officers": 0, "beneficial_owners": 0}
    needs = "the KRS number, or the NIP as the VAT number"

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        return self._read(number, _company, self._struck_off)

    def officers(self, company: Company) -> Officers | Missing:
        if not company.number:
            return self._not_offered("list officers without a KRS number")
        return self._read(company.number, _officers, lambda *_: not_found(self.source))

    def owners(self, company: Company) -> Owners | Missing:
        if not company.number:
            return self._not_offered("list owners without a KRS number")
        return self._read(company.number, _owners, lambda *_: not_found(self.source))

    def _read(
        self,
        number: str,
        read: Callable[[Any, Provenance], T],
        struck_off: Callable[[str, str, Provenance], T | Missing],
    ) -> T | Missing:
        def current(reply: Reply) -> T | Provenance:
            provenance = reply.provenance(f"{_BASE_URL}{question.path}?rejestr={book}&format=json")
            if reply.status == 204:
                return provenance
            extract = reply.json()["odpis"]
            if extract["naglowekA"]["numerKRS"] != number.zfill(10):
                raise ValueError("another company")
            return read(extract, provenance)

        for book in _BOOKS:
            question = _extract("OdpisAktualny", number, book)
            answer = self.asker.ask(self.source, question, current)
            if isinstance(answer, Provenance):
                return struck_off(number, book, answer)
            if not isinstance(answer, Missing) or answer.status != "not_found":
                return answer
        return not_found(self.source)

    def _struck_off(self, number: str, book: str, provenance: Provenance) -> Company:
        """The current extract is empty. Only the history has the name, and the status stands without it."""
        names = self.asker.ask(self.source, _extract("OdpisPelny", number, book), _names)
        name, *former_names = [f"KRS {number}"] if isinstance(names, Missing) else names
        return Company(
            name=name,
            former_names=tuple(former_names),
            country="PL",
            number=number.zfill(10),
            status="dissolved",
            status_text="wykreślony",
            provenance=provenance,
        )


def _names(reply: Reply) -> list[str]:
    """The last one first."""
    *earlier, last = reply.json()["odpis"]["dane"]["dzial1"]["danePodmiotu"]["nazwa"]
    return [entry["nazwa"].strip() for entry in (last, *earlier)]


def _company(extract: Any, provenance: Provenance) -> Company:
    header, sections = extract["naglowekA"], extract["dane"]
    entity = sections["dzial1"]["danePodmiotu"]
    nip = entity.get("identyfikatory", {}).get("nip")
    status, status_text = _status(entity["nazwa"], sections)
    debts = RedFlag(
        code="insolvency_history", detail="Section 4 of the extract records arrears or insolvency."
    )
    return Company(
        name=entity["nazwa"],
        country="PL",
        number=header["numerKRS"],
        status=status,
        status_text=status_text,
        incorporated_on=date(*map(int, reversed(header["dataRejestracjiWKRS"].split(".")))),
        address=_address(sections["dzial1"].get("siedzibaIAdres", {}).get("adres", {})),
        legal_form=entity.get("formaPrawna"),
        vat=f"PL{nip}" if nip else None,
        is_branch="ODDZIAŁ" in entity.get("formaPrawna", ""),
        red_flags=(debts,) if _entries(sections, "dzial4") else (),
        provenance=provenance,
    )


def _entries(sections: Any, section: str) -> list[str]:
    return [heading for heading, entry in sections.get(section, {}).items() if entry]


def _status(name: str, sections: Any) -> tuple[CompanyStatus, str | None]:
    """There is no status field. Section 5 records a curator, and section 6 mergers and proceedings."""
    if suffix := _WINDING_UP_SUFFIX.search(name):
        return "insolvent", suffix[0].lower()
    headings = [
        it for it in _entries(sections, "dzial5") + _entries(sections, "dzial6") if not _MERGER.match(it)
    ]
    if not headings:
        return "active", None
    return "insolvent" if any(map(_WINDING_UP.search, headings)) else "unknown", ", ".join(headings)


def _address(place: Any) -> str | None:
    house = "/".join(filter(None, (place.get("nrDomu"), place.get("nrLokalu"))))
    lines = ((place.get("ulica"), house), (place.get("kodPocztowy"), place.get("miejscowosc")))
    return ", ".join(" ".join(filter(None, line)) for line in lines if any(line)) or None


def _party(entry: Any, *place: object) -> Party:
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


def _officers(extract: Any, provenance: Provenance) -> Officers:
    section = extract["dane"]["dzial2"]
    listed = [
        Officer(
            **dict(_party(entry, provenance.url)),
            role=entry.get("funkcjaWOrganie") or body.get("nazwaOrganu") or body["nazwa"],
        )
        for body in (section.get("reprezentacja", {}), *section.get("organNadzoru", ()))
        for entry in body.get("sklad", ())
    ]
    named = tuple(officer for officer in listed if not _is_masked(officer))
    return Officers(officers=named, complete=0 < len(named) == len(listed), provenance=provenance)


def _owners(extract: Any, provenance: Provenance) -> Owners:
    section = extract["dane"]["dzial1"]
    capital = section.get("kapital", {}).get("wysokoscKapitaluZakladowego", {}).get("wartosc", "0")
    holders = [
        *((entry, _stake(entry, _amount(capital))) for entry in section.get("wspolnicySpzoo", ())),
        *((entry, _exactly(Decimal(100))) for entry in section.get("jedynyAkcjonariusz", ())),
    ]
    owners = []
    for position, (entry, stake) in enumerate(holders):
        party = _party(entry, provenance.url, position)
        owners.append(Owner(party=party, interests=(stake,), protected=_is_masked(party)))
    return Owners(owners=tuple(owners), provenance=provenance)


def _stake(entry: Any, capital: Decimal) -> Interest:
    """The register gives a sentence such as "90 shares with a total value of 4 500,00 zł"."""
    if entry.get("czyPosiadaCaloscUdzialow"):
        return _exactly(Decimal(100))
    sentence = " ".join(entry.get("posiadaneUdzialy", "").upper().split())
    if is_total := "ŁĄCZN" in sentence:
        sentence = sentence[sentence.index("ŁĄCZN") :]
    elif re.search(r"\b(KAŻD|PO\b)", sentence):
        # The value of each share, which is no total.
        return _UNKNOWN_STAKE
    values = _STAKE.findall(sentence)
    if len(values) != 1 or not 0 < _amount(values[0]) <= capital:
        return _UNKNOWN_STAKE
    pct = 100 * _amount(values[0]) / capital
    # Only holders of a tenth are listed, so a smaller value is likely that of one share.
    return _exactly(pct) if is_total or pct >= 10 else _UNKNOWN_STAKE


def _amount(text: str) -> Decimal:
    return Decimal(re.sub(r"[ .]", "", text).replace(",", "."))


def _exactly(pct: Decimal) -> Interest:
    return Interest(interest="shares", min_pct=pct, max_pct=pct)
