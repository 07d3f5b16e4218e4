"""Reads holders from Schedules 13D and 13G, and insiders from Forms 3 and 4."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from kyb.domain.lookup import Provenance
from kyb.domain.run.party import Interest, Officer, Owner, Party
from kyb.sources.fields import in_office, named_company, named_person
from kyb.sources.source import Reply


class Schedule(NamedTuple):
    filer: str
    holders: list[tuple[Party, Decimal]]
    provenance: Provenance


def schedule(cik: int, url: str, reply: Reply) -> Schedule | None:
    """None for one that the company filed about its own holding in another."""
    root = _parse(reply)
    if int(_text(root, ".//{*}issuerCIK", ".//{*}issuerCik")) != cik:
        return None
    covers = root.findall(".//{*}reportingPersonInfo") or root.findall(
        ".//{*}coverPageHeaderReportingPersonDetails"
    )
    holders = [(_holder(cover, cik), _pct(cover)) for cover in covers]
    filer = _text(root, ".//{*}filerCredentials/{*}cik") or holders[0][0].name
    return Schedule(filer, holders, reply.provenance(url))


def _holder(cover: Element, cik: int) -> Party:
    name = _text(cover, "{*}reportingPersonName")
    is_person = any(kind.text == "IN" for kind in cover.findall("{*}typeOfReportingPerson"))
    return named_person(name, f"CIK{cik}") if is_person else named_company(name, f"CIK{cik}")


def _pct(cover: Element) -> Decimal:
    pct = Decimal(_text(cover, "{*}percentOfClass", "{*}classPercent").removesuffix("%"))
    if not 0 <= pct <= 100:
        raise ValueError("no percentage")
    return pct


def holders(newest_first: Iterable[Schedule]) -> tuple[Owner, ...]:
    """Those in one filing report the same shares, so only the largest figure is certain to add."""
    filers: set[str] = set()
    owners: dict[str, Owner | None] = {}
    for filing in newest_first:
        if filing.filer in filers:
            continue
        filers.add(filing.filer)
        for rank, (party, pct) in enumerate(
            sorted(filing.holders, key=lambda holding: holding[1], reverse=True)
        ):
            stake = Interest(interest="votes", min_pct=0 if rank else pct, max_pct=pct)
            owner = Owner(party=party, interests=(stake,), ultimate=True, provenances=(filing.provenance,))
            # An amendment can report that the holding is gone.
            owners.setdefault(party.id, owner if pct else None)
    return tuple(filter(None, owners.values()))


def insiders(cik: int, url: str, reply: Reply) -> list[Officer]:
    root = _parse(reply)
    if int(_text(root, "{*}issuer/{*}issuerCik")) != cik:
        return []
    officers = []
    for reporter in root.findall("{*}reportingOwner"):
        if _is(reporter, "isOfficer") or _is(reporter, "isDirector"):
            surname, *given = _text(reporter, ".//{*}rptOwnerName").split()
            person = named_person(" ".join((*given, surname)), f"CIK{cik}")
            usual = "Director" if _is(reporter, "isDirector") else "Officer"
            officers.append(in_office(person, _text(reporter, ".//{*}officerTitle") or usual))
    return officers


def _is(reporter: Element, flag: str) -> bool:
    return _text(reporter, f".//{{*}}{flag}").lower() in ("true", "1")


def _text(element: Element, *paths: str) -> str:
    """The two schedules name one thing differently."""
    return next(filter(None, (element.findtext(path, "").strip() for path in paths)), "")


def _parse(reply: Reply) -> Element:
    try:
        return ElementTree.fromstring(reply.text.strip("\ufeff \r\n"))
    except ElementTree.ParseError as error:
        raise ValueError("no XML") from error
