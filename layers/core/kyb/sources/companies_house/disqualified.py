"""The register of disqualified directors."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from kyb.domain.lookup import Missing
from kyb.sources.companies_house.client import CompaniesHouse
from kyb.sources.companies_house.companies import SITE
from kyb.sources.companies_house.fields import birth_date_or_none, date_or_none, part
from kyb.sources.companies_house.pages import PAGE_SIZE, read_pages
from kyb.sources.fields import Row, as_date, as_line, as_rows, joined
from kyb.sources.source import Asker, Question, Reply, is_absent, segment, unavailable

SOURCE = CompaniesHouse.source
MAX_NAMESAKES = 500

_SEARCH = "/search/disqualified-officers"
_RECORD = re.compile(r"/disqualified-officers/(natural|corporate)/([^/?#]+)$")
_ALIAS = re.compile(
    r"[\s(,]+(?:a[./]?k[./]?a|(?:also|formerly|previously) known as|formerly|n[eé]e(?<=\(n..))\b[.:]?",
    re.IGNORECASE,
)
_NOT_SERVED = Missing(
    status="not_covered",
    source=SOURCE.name,
    detail="Disqualified directors were not checked: this address of Companies House has no such search.",
)


@dataclass(frozen=True)
class BanMention:
    """A row of the search."""

    names: tuple[str, ...]
    birth_date: str | None
    link: str


@dataclass(frozen=True)
class Ban:
    kind: str
    starts_on: date | None
    ends_on: date | None
    """None where it has no end, or none that can be read."""
    case: str
    companies: tuple[str, ...]
    """In which the misconduct took place."""


@dataclass(frozen=True)
class Permission:
    companies: tuple[str, ...]
    """Names, or bare numbers."""
    granted_on: date | None
    expires_on: date | None


@dataclass(frozen=True)
class Disqualified:
    id: str
    url: str
    names: tuple[str, ...]
    birth_date: str | None
    nationality: str | None
    number: str | None
    bans: tuple[Ban, ...]
    permissions: tuple[Permission, ...]


def search(
    asker: Asker, name: str, is_namesake: Callable[[BanMention], bool]
) -> tuple[tuple[BanMention, ...], Missing | None]:
    """The rows that were read, and why a namesake may be left unread.

    The search is loose and ranked, so it is read past one page only while that page ends in a namesake.
    """
    question = Question("disqualified_search", _SEARCH, {"q": name}, may_be_absent=True)
    rows: tuple[BanMention, ...] = ()
    for most in range(PAGE_SIZE, MAX_NAMESAKES + 1, PAGE_SIZE):
        found = read_pages(asker, SOURCE, question, SITE + _SEARCH, _read_mention, most)
        if isinstance(found, Missing):
            # A search that finds nobody is a 200.
            return rows, _NOT_SERVED if is_absent(found) else found
        rows = found.values
        if found.complete:
            return rows, None
        if len(rows) < most:
            return rows, _as_outage(found.failure)
        if not is_namesake(rows[-1]):
            return rows, None
    detail = f"Companies House lists over {MAX_NAMESAKES} disqualified namesakes; the rest were not read."
    return rows, Missing(status="unavailable", source=SOURCE.name, detail=detail)


def record(asker: Asker, mention: BanMention) -> Disqualified | Missing:
    """Not found once a ban has lapsed, although the search may still list it."""
    link = _RECORD.search(mention.link)
    if link is None:
        return unavailable(SOURCE, "unreadable")
    path = f"/disqualified-officers/{link[1]}/{segment(link[2])}"
    question = Question("disqualification", path, may_be_absent=True)
    return asker.ask(SOURCE, question, partial(_read_record, link[2], SITE + path))


def _as_outage(failure: Missing | None) -> Missing:
    return failure if failure and not is_absent(failure) else unavailable(SOURCE, "unreadable")


def _read_mention(row: Row, reply: Reply) -> BanMention:
    return BanMention(
        names=_with_aliases(str(row.get("title") or "")),
        birth_date=birth_date_or_none(row.get("date_of_birth")),
        link=str(part(row, "links").get("self") or ""),
    )


def _read_record(record_id: str, url: str, reply: Reply) -> Disqualified:
    body = reply.json()
    written = body.get("name") or joined(
        body.get("forename"), body.get("other_forenames"), body["surname"], by=" "
    )
    return Disqualified(
        id=record_id,
        url=url,
        names=_with_aliases(as_line(written)),
        birth_date=birth_date_or_none(body.get("date_of_birth")),
        nationality=joined(body.get("nationality")) or None,
        number=joined(body.get("company_number")) or None,
        bans=tuple(map(_read_ban, as_rows(body["disqualifications"]))),
        permissions=tuple(map(_read_permission, as_rows(body.get("permissions_to_act") or []))),
    )


def _read_ban(row: Row) -> Ban:
    ends_on = date_or_none(row.get("disqualified_until"))
    return Ban(
        kind=str(row.get("disqualification_type") or "order").replace("-", " "),
        starts_on=date_or_none(row.get("disqualified_from")),
        ends_on=None if ends_on == date.max else ends_on,
        case=joined(row.get("court_name"), row.get("case_identifier")),
        companies=_companies(row),
    )


def _read_permission(row: Row) -> Permission:
    """Its dates are read strictly, since a permission takes a hit away."""
    return Permission(_companies(row), as_date(row.get("granted_on")), as_date(row.get("expires_on")))


def _companies(row: Row) -> tuple[str, ...]:
    return tuple(str(name).strip() for name in row.get("company_names") or ())


def _with_aliases(written: str) -> tuple[str, ...]:
    """`Ann LEE (AKA JO MAY)` is two names. An alias of one word is another surname."""
    own, *remarks = _ALIAS.split(" ".join(written.split()))
    forenames = own.rpartition(" ")[0]
    names = [own]
    for remark in remarks:
        for alias in re.split(r"[,;/&()]|\b(?:AND|OR)\b", remark, flags=re.IGNORECASE):
            if len(alias.split()) > 1:
                names.append(alias.strip())
            elif alias.strip():
                names.append(joined(forenames, alias, by=" "))
    return tuple(name for name in names if name)
