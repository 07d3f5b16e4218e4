"""Finds a British company's directors in the register of disqualified directors."""

import re
from dataclasses import asdict
from datetime import date
from functools import partial

from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.identity.names import compare_company_names
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company
from kyb.domain.run.party import Party
from kyb.domain.run.report import Reason
from kyb.domain.run.screening import Comparison, Hit, Matched, Verdict, hit_id
from kyb.domain.value import digest
from kyb.screening.background.identity import (
    MAX_NAMES,
    NameMatch,
    compare_births,
    match_person,
    names_left_out,
    names_of,
)
from kyb.screening.background.queries import short_query
from kyb.screening.entry import Entry
from kyb.sources.companies_house.disqualified import (
    SOURCE,
    Ban,
    BanMention,
    Disqualified,
    Permission,
    record,
    search,
)
from kyb.sources.fields import as_number
from kyb.sources.source import Asker, is_absent

_NUMBER = re.compile(r"\b[A-Z]{0,2}\d{6,8}\b")


def match_bans(asker: Asker, director: Party, company: Company) -> Matched:
    """One search for each name. A record is read only where the name fits and no birth date conflicts."""
    queries = _queries(director)
    parts = [
        Matched(notes=tuple(names_left_out(director, queries, "The register of disqualified directors")))
    ]
    mentions: list[BanMention] = []
    for query in queries[:MAX_NAMES]:
        rows, failure = search(asker, query, partial(_holds_words, query))
        parts.append(Matched(failure=failure))
        mentions += rows
    for mention in dict.fromkeys(mentions):
        if _may_be(director, mention):
            parts.append(_examine(asker, director, mention, company))
    return Matched(
        hits=tuple(hit for part in parts for hit in part.hits),
        notes=tuple(note for part in parts for note in part.notes),
        failure=next((part.failure for part in parts if part.failure), None),
    )


def _queries(director: Party) -> list[str]:
    if director.kind == "person":
        queries = [short_query(name) for name in names_of(director)]
    else:
        queries = [" ".join(split_legal_form(name)[0]) for name in names_of(director)]
    return [query for query in dict.fromkeys(queries) if query]


def _holds_words(query: str, mention: BanMention) -> bool:
    return not mention.names or set(words(query)) <= set(words(" ".join(mention.names)))


def _may_be(director: Party, mention: BanMention) -> bool:
    if _births(director, mention.birth_date).verdict == "conflicts":
        return False
    return not mention.names or _match_name(director, mention.names) is not None


def _examine(asker: Asker, director: Party, mention: BanMention, company: Company) -> Matched:
    if director.kind == "person" and not director.birth_date:
        return _namesake(director)
    found = record(asker, mention)
    if is_absent(found):
        message = f"A search for {director.name} lists a disqualification that is no longer on the register."
        return _note("disqualification_ended", message)
    if isinstance(found, Missing):
        return Matched(failure=found)
    name = _match_name(director, (*found.names, *mention.names))
    is_person = director.kind == "person"
    detail = (
        _births(director, found.birth_date or mention.birth_date) if is_person else _numbers(director, found)
    )
    if name is None or detail.verdict == "conflicts":
        return Matched()
    if is_person and detail.verdict == "missing":
        return _namesake(director, found.url)
    today = asker.asked_at.date()
    # A ban that is yet to start will soon take the director away.
    standing = [ban for ban in found.bans if ban.ends_on is None or ban.ends_on >= today]
    if not standing:
        ended = max((str(ban.ends_on) for ban in found.bans), default="an unknown day")
        message = f"{director.name} may have been disqualified as a director until {ended}."
        return _note("disqualification_ended", message, found.url)
    for permission in found.permissions:
        if _allows(permission, company, today):
            message = f"{director.name} may be disqualified as a director. {_permitted(permission)}."
            return _note("disqualification_permitted", message, found.url)
    return Matched(hits=(_hit(director, found, name, detail, standing),))


def _match_name(director: Party, recorded: tuple[str, ...]) -> NameMatch | None:
    if director.kind == "person":
        return match_person(director, recorded)
    # A company has no birth date to bear out a loose match.
    for written in names_of(director):
        for name in recorded:
            if compare_company_names(written, name) != "different":
                return NameMatch(written, name, 1.0, "The same company name.")
    return None


def _births(director: Party, recorded: str | None) -> Comparison:
    return compare_births(director, [recorded] if recorded else [])


def _numbers(director: Party, found: Disqualified) -> Comparison:
    own, recorded = (as_number(number, director.country) for number in (director.number, found.number))
    verdict: Verdict = "missing"
    if own and recorded:
        verdict = "agrees" if own == recorded else "conflicts"
    return Comparison(field="number", party=director.number, entry=found.number, verdict=verdict)


def _allows(permission: Permission, company: Company, today: date) -> bool:
    """Only the register's own names for the company count, and none that the customer gave."""
    if not (permission.granted_on or date.min) <= today <= (permission.expires_on or date.max):
        return False
    for named in permission.companies:
        numbers = (named, *_NUMBER.findall(named))
        if company.number and company.number in (as_number(number, "GB") for number in numbers):
            return True
        if any(
            compare_company_names(named, own) != "different" for own in (company.name, *company.former_names)
        ):
            return True
    return False


def _namesake(director: Party, url: str | None = None) -> Matched:
    message = (
        f"{director.name} has the name of a disqualified director, and there is no birth date to compare."
    )
    return _note("disqualification_namesake", message, url)


def _note(code: str, message: str, url: str | None = None) -> Matched:
    return Matched(notes=(Reason(code=code, message=message, source_url=url),))


def _hit(
    director: Party, found: Disqualified, name: NameMatch, detail: Comparison, standing: list[Ban]
) -> Hit:
    entry = Entry(
        id=found.id,
        kind="person" if director.kind == "person" else "company",
        names=found.names,
        birth_dates=(found.birth_date or "",),
        countries=(found.nationality or "",),
        remarks=" ".join(f"{remark}." for remark in _remarks(found, standing)),
        url=found.url,
    )
    return Hit(
        id=hit_id(director.id, SOURCE.name, found.id),
        party=director.id,
        party_name=director.name,
        list=SOURCE.name,
        entry_id=found.id,
        matched_name=name.recorded,
        score=name.score,
        status="potential",
        topic="disqualification",
        grounds=tuple(map(_banned, standing)),
        comparisons=(name.comparison, detail),
        explanation=name.explanation,
        url=found.url,
        entry=entry.model_dump(mode="json", exclude_defaults=True),
        entry_hash=digest(asdict(found))[:16],
    )


def _remarks(found: Disqualified, standing: list[Ban]) -> list[str]:
    conduct = [f"For conduct at {', '.join(ban.companies)}" for ban in standing if ban.companies]
    return [*conduct, *map(_permitted, found.permissions)]


def _banned(ban: Ban) -> str:
    start = f" from {ban.starts_on}" if ban.starts_on else ""
    end = f" until {ban.ends_on}" if ban.ends_on else " with no end date"
    case = f" ({ban.case})" if ban.case else ""
    return f"Disqualified by {ban.kind}{start}{end}{case}"


def _permitted(permission: Permission) -> str:
    start = f" from {permission.granted_on}" if permission.granted_on else ""
    end = f" until {permission.expires_on}" if permission.expires_on else ""
    return f"A court gave permission to act for {', '.join(permission.companies)}{start}{end}"
