"""The ties of a company and its people to countries that carry a risk. Nationality is no such tie."""

from collections.abc import Iterable, Iterator

from kyb.domain.identity.country import country_name
from kyb.domain.run.company import Company
from kyb.domain.run.country_risk import CountryLists, CountryRisk, Exposure, Level, Tie
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.party import Party
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason, about
from kyb.domain.run.request import Business, DeclaredParty, Request
from kyb.sources.addresses import places_named, places_of

_CODES: dict[Level, Code] = {
    "high": Code.country_high_risk,
    "elevated": Code.country_elevated_risk,
    "monitored": Code.country_monitored,
}
_VERBS: dict[Tie, str] = {
    "registration": "is registered in",
    "residence": "lives in",
    "address": "has an address in",
    "business": "does business with",
    "bank_account": "has a bank account in",
}


def country_risk(
    parties: Iterable[Party], request: Request, company: Company | None, lists: CountryLists
) -> tuple[CountryRisk, list[Reason]]:
    """What the customer declares counts even where the register says otherwise."""
    found: dict[tuple[str, str], Exposure] = {}
    for party, name, tie, place in (*_ties(parties, request.people), *_own_ties(request, company)):
        if place and (level := lists.level(place)):
            named_by = tuple(lists.naming(place))
            exposure = Exposure(party=party, name=name, country=place, tie=tie, lists=named_by, level=level)
            if party or not any((it.name, it.country) == (name, place) for it in found.values()):
                found.setdefault((party or name, place), exposure)
    reasons = [_reason(exposure, lists) for exposure in found.values()]
    reasons += _mentions(request.business, lists) if request.business else ()
    return CountryRisk(edition=str(lists.edition), exposures=tuple(found.values())), reasons


def _ties(
    parties: Iterable[Party], declared: Iterable[DeclaredParty]
) -> Iterator[tuple[str | None, str, Tie, str | None]]:
    for party in parties:
        for home in (party.country, party.residence):
            yield party.id, party.name, _home(party.kind), home
        yield party.id, party.name, "address", party.address_country
    for entry in declared:
        yield None, entry.name, _home(entry.kind), entry.country


def _own_ties(request: Request, company: Company | None) -> Iterator[tuple[str, str, Tie, str]]:
    places = places_of(request.address) if request.address else []
    # A register gives its address's country, but not whether it lies in an embargoed region.
    if company and company.address and (company.address_country or company.country) in ("UA", "RU"):
        places += places_of(company.address)
    for place in places:
        yield SUBJECT, (company or request).name, "address", place
    for place in request.business.countries if request.business else ():
        yield SUBJECT, (company or request).name, "business", place
    if request.iban:
        yield SUBJECT, (company or request).name, "bank_account", request.iban[:2]


def _mentions(business: Business, lists: CountryLists) -> Iterator[Reason]:
    """A word proves no dealings, so it leaves the rating alone, and only the gravest places count."""
    texts = {"description": business.description, "source of funds": business.source_of_funds}
    for title, text in texts.items():
        places = [it for it in dict.fromkeys(places_named(text or "")) if lists.level(it) == "high"]
        if undeclared := [country_name(it) for it in places if it not in business.countries]:
            message = f"Its {title} mentions {' and '.join(undeclared)}."
            # Whoever accepted "no trade with Iran" has not accepted other words.
            yield Reason(code=Code.country_mentioned, about=about(title, text), message=message)


def _home(kind: str) -> Tie:
    return "residence" if kind == "person" else "registration"


def _reason(exposure: Exposure, lists: CountryLists) -> Reason:
    titles = (f"{it.title} ({it.as_of})" for it in lists.naming(exposure.country).values())
    tie = f"{exposure.name} {_VERBS[exposure.tie]} {country_name(exposure.country)}"
    return Reason(
        code=_CODES[exposure.level],
        about=about(exposure.party or exposure.name, exposure.tie, exposure.country),
        message=f"{tie}, which is named in {' and '.join(titles)}.",
    )
