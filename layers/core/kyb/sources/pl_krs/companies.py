"""Reads a company from its extract."""

import re
from collections.abc import Iterator
from datetime import date

from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company, CompanyStatus, Industry, RedFlag
from kyb.sources.country_names import as_country
from kyb.sources.fields import Row, joined
from kyb.sources.source import Reply

_WINDING_UP = re.compile(r"likwidac|upadlos|restrukturyz|uklad|naprawcz|rozwiazan", re.IGNORECASE)
_WINDING_UP_SUFFIX = re.compile(r"\bW (LIKWIDACJI|UPADŁOŚCI|RESTRUKTURYZACJI)\b")
_MERGER = re.compile(r"polacz|podzial|przeksztal", re.IGNORECASE)
_SUSPENSIONS = "zawieszenieWznowienie"
_ABROAD = "PodmiotuZagranicznego"
"""Ends the headings of a foreign company's branch."""


def subject(first_section: Row) -> Row:
    details: Row = first_section.get("danePodmiotu") or first_section[f"dane{_ABROAD}"]
    return details


def names(reply: Reply) -> list[str]:
    """From the full history, the last one first."""
    *earlier, last = subject(reply.json()["odpis"]["dane"]["dzial1"])["nazwa"]
    return [entry["nazwa"].strip() for entry in (last, *earlier)]


def home_country(first_section: Row) -> str | None:
    head_office = first_section.get(f"siedzibaIAdres{_ABROAD}", {}).get("siedzibaIAdresZakladuGlownego", {})
    return as_country((head_office.get("adres") or head_office).get("kraj"))


def company(extract: Row, provenance: Provenance) -> Company:
    header, sections = extract["naglowekA"], extract["dane"]
    first = sections["dzial1"]
    entity, seat = subject(first), first.get("siedzibaIAdres") or first.get(f"siedzibaIAdres{_ABROAD}", {})
    nip = entity.get("identyfikatory", {}).get("nip")
    status, status_text = _status(entity["nazwa"], sections)
    return Company(
        name=entity["nazwa"],
        country="PL",
        number=header["numerKRS"],
        status=status,
        status_text=status_text,
        incorporated_on=date(*map(int, reversed(header["dataRejestracjiWKRS"].split(".")))),
        address=_address(seat.get("adres", {})),
        legal_form=entity.get("formaPrawna"),
        vat=f"PL{nip}" if nip else None,
        is_branch=f"dane{_ABROAD}" in first or "ODDZIAŁ" in entity.get("formaPrawna", ""),
        home_country=home_country(first),
        red_flags=tuple(_red_flags(entity, sections)),
        industries=tuple(_industries(sections)),
        provenance=provenance,
    )


def _red_flags(entity: Row, sections: Row) -> Iterator[RedFlag]:
    if _entries(sections, "dzial4"):
        yield RedFlag(
            code="insolvency_history", detail="Section 4 of the extract records arrears or insolvency."
        )
    if re.search("UCHYL|UNIEWAŻ", str(entity.get("identyfikatory", {}).get("statusNip")).upper()):
        yield RedFlag(code="register_warning", sign="nip", detail="The tax office has revoked its NIP.")


def _industries(sections: Row) -> Iterator[Industry]:
    activities = sections.get("dzial3", {}).get("przedmiotDzialalnosci", {})
    for rank in ("Przewazajacej", "Pozostalej"):
        for row in activities.get(f"przedmiot{rank}Dzialalnosci", ()):
            code = joined(*map(row.get, ("kodDzial", "kodKlasa", "kodPodklasa")), by=".")
            yield Industry(scheme="nace", code=code)


def _entries(sections: Row, section: str) -> list[str]:
    return [heading for heading, entry in sections.get(section, {}).items() if entry]


def _status(name: str, sections: Row) -> tuple[CompanyStatus, str | None]:
    """There is no status field. Section 5 records a curator, and section 6 mergers and proceedings."""
    if suffix := _WINDING_UP_SUFFIX.search(name):
        return "insolvent", suffix[0].lower()
    filled = _entries(sections, "dzial5") + _entries(sections, "dzial6")
    headings = [heading for heading in filled if not _MERGER.match(heading)]
    if _SUSPENSIONS in headings and all(it.get("dataWznowienia") for it in sections["dzial6"][_SUSPENSIONS]):
        headings.remove(_SUSPENSIONS)
    if not headings:
        return "active", None
    return "insolvent" if any(map(_WINDING_UP.search, headings)) else "unknown", ", ".join(headings)


def _address(place: Row) -> str | None:
    house = "/".join(filter(None, (place.get("nrDomu"), place.get("nrLokalu"))))
    lines = ((place.get("ulica"), house), (place.get("kodPocztowy"), place.get("miejscowosc")))
    return ", ".join(" ".join(filter(None, line)) for line in lines if any(line)) or None
