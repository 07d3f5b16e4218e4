"""Reads a company from ARES's two records: the public register's, and the basic one."""

import re
from collections.abc import Iterator

from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company, CompanyStatus, Industry, RedFlag
from kyb.domain.run.party import Party
from kyb.sources.fields import PAST_INSOLVENCY, Row, as_date, as_line, as_rows, named_person

_SOLE_TRADERS = re.compile(r"10\d|424|425")
_BRANCHES = ("421", "422", "426", "501")
_LEGAL_FORMS = {
    **dict.fromkeys(("100", "101", "102", "105", "107"), "podnikající fyzická osoba"),
    "111": "v.o.s.",
    "112": "s.r.o.",
    "113": "k.s.",
    "117": "nadace",
    "118": "nadační fond",
    "121": "a.s.",
    "205": "družstvo",
    "325": "organizační složka státu",
    "706": "spolek",
    "801": "obec",
    "804": "kraj",
    "961": "svěřenský fond",
}
_STATUSES: dict[str, CompanyStatus] = {"AKTIVNI": "active", "ZANIKLY": "dissolved"}
_IN_LIQUIDATION = re.compile(r"\bv likvidaci\b", re.IGNORECASE)


def entries(record: Row, field: str) -> list[Row]:
    """Nearly every value is a list of dated entries, which is left out when it is empty."""
    return as_rows(record.get(field, []))


def current(record: Row, field: str) -> list[Row]:
    return [entry for entry in entries(record, field) if not entry.get("datumVymazu")]


def _latest(rows: list[Row]) -> Row:
    """The current entry or, of a company that has ended, the last."""
    return max(
        rows, key=lambda row: (row.get("datumVymazu") or "9999", row.get("datumZapisu", "")), default={}
    )


def legal_form(record: Row) -> str:
    return str(_latest(entries(record, "pravniForma")).get("hodnota", ""))


def may_trade_on(record: Row) -> bool:
    """A sole trader can leave the public register and stay in business."""
    return bool(_SOLE_TRADERS.fullmatch(legal_form(record))) and record["stavSubjektu"] != "AKTIVNI"


def from_register(record: Row, provenance: Provenance) -> Company:
    names = entries(record, "obchodniJmeno")
    name = as_line(_latest(names)["hodnota"])
    former_names = dict.fromkeys(as_line(entry["hodnota"]) for entry in names)
    seats = [entry for entry in entries(record, "adresy") if entry.get("typAdresy", "SIDLO") == "SIDLO"]
    seat = _latest(seats).get("adresa", {})
    status, status_text = _status(record, name)
    return Company(
        name=name,
        country="CZ",
        number=record["ico"],
        status=status,
        status_text=status_text,
        incorporated_on=as_date(record.get("datumZapisu")),
        dissolved_on=as_date(record.get("datumVymazu")),
        address=seat.get("textovaAdresa"),
        address_country=seat.get("kodStatu"),
        legal_form=_LEGAL_FORMS.get(legal_form(record)),
        former_names=tuple(former for former in former_names if former != name),
        other_names=tuple(entry["hodnota"] for entry in current(record, "obchodniJmenoCizi")),
        is_branch=legal_form(record) in _BRANCHES,
        red_flags=tuple(_red_flags(record)) if status == "active" else (),
        provenance=provenance,
    )


def _red_flags(record: Row) -> Iterator[RedFlag]:
    if entries(record, "insolvence") or entries(record, "konkursy"):
        yield PAST_INSOLVENCY
    if current(record, "exekuce"):
        yield RedFlag(
            code="register_warning",
            sign="enforcement",
            detail="The register records enforcement by a bailiff.",
        )


def _status(record: Row, name: str) -> tuple[CompanyStatus, str]:
    stated = record["stavSubjektu"]
    if record.get("datumVymazu") or stated == "ZANIKLY":
        return "dissolved", stated
    # A bankrupt company stays AKTIVNI.
    bankruptcies = [entry for entry in current(record, "konkursy") if not current(entry, "zruseniKonkursu")]
    if bankruptcies or current(record, "insolvence"):
        return "insolvent", "v insolvenci"
    if _IN_LIQUIDATION.search(name):
        return "insolvent", "v likvidaci"
    return _STATUSES.get(stated, "unknown"), stated


def from_basic(row: Row, provenance: Provenance) -> Company:
    name, seat, form = as_line(row["obchodniJmeno"]), row.get("sidlo", {}), row.get("pravniForma", "")
    status, status_text = _basic_status(row, name)
    return Company(
        name=name,
        country="CZ",
        number=row["ico"],
        status=status,
        status_text=status_text,
        incorporated_on=as_date(row.get("datumVzniku")),
        dissolved_on=as_date(row.get("datumZaniku")),
        address=seat.get("textovaAdresa"),
        address_country=seat.get("kodStatu"),
        legal_form=_LEGAL_FORMS.get(form),
        vat=row.get("dic"),
        is_branch=form in _BRANCHES,
        industries=tuple(Industry(scheme="nace", code=code) for code in row.get("czNace", ())),
        provenance=provenance,
    )


def _basic_status(row: Row, name: str) -> tuple[CompanyStatus, str | None]:
    registrations = row.get("seznamRegistraci", {})
    if row.get("datumZaniku"):
        return "dissolved", "ZANIKLY"
    if "AKTIVNI" in (registrations.get("stavZdrojeIr"), registrations.get("stavZdrojeCeu")):
        return "insolvent", "v insolvenci"
    if _IN_LIQUIDATION.search(name):
        return "insolvent", "v likvidaci"
    if registrations.get("stavZdrojeRzp") == "POZASTAVENY":
        return "unknown", "POZASTAVENY"
    if registrations and "AKTIVNI" not in registrations.values():
        return "unknown", "none of its registrations is active"
    return "active", None


def trader(row: Row, provenance: Provenance) -> Party | None:
    """A sole trader's firm bears their name, to which a description may be added after a dash."""
    if not _SOLE_TRADERS.fullmatch(row.get("pravniForma", "")):
        return None
    return named_person(row["obchodniJmeno"].partition(" - ")[0], provenance.url)
