"""Which company a request names. An identifier settles it; a name does so only when one record fits."""

from kyb.domain.answer import Missing
from kyb.domain.company import Candidate, Company, VatStatus
from kyb.domain.country import within
from kyb.domain.identifiers import same_number
from kyb.domain.report import Reason
from kyb.domain.request import Request
from kyb.domain.run import Identity, Run
from kyb.sources.routing import Registries
from kyb.verification.corroboration import corroborate
from kyb.verification.name import name_check
from kyb.verification.namesakes import all_names, fits, is_named, pick
from kyb.verification.reasons import checked, outage, unanswered
from kyb.verification.registration import registration_check


def identify(run: Run, registries: Registries) -> Identity:
    request = run.request
    by_lei = registries.company_by_lei(request.lei, request.country) if request.lei else None
    by_vat = registries.vat_status(request.vat) if request.vat else None
    found = run.chosen or _find(request, registries, by_lei, by_vat)
    if isinstance(found, Missing):
        return _not_found(request, found, registries)
    if isinstance(found, list):
        return _ambiguous(found)
    company, doubts = corroborate(found, registries, run.created_at)
    doubts += [*_lei_doubts(request, company, by_lei), *_vat_doubts(request, company, by_vat)]
    registration = registration_check(company, doubts, run.created_at)
    return Identity(company=company, checks=(registration, name_check(request, company, bool(run.chosen))))


def _find(
    request: Request,
    registries: Registries,
    by_lei: Company | Missing | None,
    by_vat: VatStatus | Missing | None,
) -> Company | list[Company] | Missing:
    if isinstance(by_lei, Company) and not request.number:
        return by_lei
    found: Company | list[Company] | Missing
    if number := request.number or _number_behind_vat(request, by_vat):
        found = registries.company(number, request.country)
    else:
        matches = registries.search(request.name, request.country, lambda row: fits(request, row))
        found = (
            matches
            if isinstance(matches, Missing)
            else pick(request, matches) or _no_fit(matches.provenance.source)
        )
    if isinstance(found, Missing) and _says_nothing(found, request, registries):
        return by_lei if isinstance(by_lei, Company) else _taxpayer(request, by_vat) or found
    return found


def _no_fit(source: str) -> Missing:
    return Missing(status="not_found", source=source, detail="No record has this name.")


def _says_nothing(missing: Missing, request: Request, registries: Registries) -> bool:
    """A directory such as GLEIF holds few of a country's companies, so absence from it proves nothing."""
    covering = registries.covering(request.country, "legal_entity_data")
    directories = [registry.source.name for registry in covering if registry.standing == "directory"]
    return missing.status == "not_covered" or (
        missing.status == "not_found" and missing.source in directories
    )


def _number_behind_vat(request: Request, by_vat: VatStatus | Missing | None) -> str | None:
    vat = request.vat or ""
    if vat[:2] != request.country:
        return None
    if isinstance(by_vat, VatStatus) and by_vat.number:
        return by_vat.number
    # These two countries build the VAT number from the register number.
    return {"FR": vat[4:], "NO": vat[2:11]}.get(request.country)


def _taxpayer(request: Request, by_vat: VatStatus | Missing | None) -> Company | None:
    """Where no register can be read, the tax office at least shows that the name is in use."""
    if not (isinstance(by_vat, VatStatus) and by_vat.valid and by_vat.name):
        return None
    if not is_named(request.name, [by_vat.name]):
        return None
    return Company(
        name=by_vat.name,
        country=request.country,
        number=by_vat.number,
        address=by_vat.address,
        vat=by_vat.vat,
        provenance=by_vat.provenance,
    )


def _lei_doubts(request: Request, company: Company, by_lei: Company | Missing | None) -> list[Reason]:
    if by_lei is None:
        return []
    if isinstance(by_lei, Missing):
        if by_lei.status == "unavailable":
            return [outage(by_lei)]
        code = "lei_not_found" if by_lei.status == "not_found" else "lei_not_covered"
        return [Reason(code=code, message=f"The LEI {request.lei} could not be confirmed. {by_lei.detail}")]
    number = request.number or company.number
    if number and by_lei.number:
        agrees = any(same_number(by_lei.number, known or number) for known in (number, company.number))
    else:
        agrees = any(is_named(name, all_names(company)) for name in all_names(by_lei))
    if agrees and within(by_lei.country, request.country):
        return []
    message = (
        f"The LEI belongs to {by_lei.name} ({by_lei.country} {by_lei.number or 'with no number'}), "
        f"not to the company requested ({request.country} {number or request.name})."
    )
    return [Reason(code="identifiers_conflict", message=message, source_url=by_lei.provenance.url)]


def _vat_doubts(request: Request, company: Company, by_vat: VatStatus | Missing | None) -> list[Reason]:
    number = _number_behind_vat(request, by_vat)
    if not number or not company.number or same_number(number, company.number):
        return []
    message = f"The VAT number belongs to company {number}, not to {company.number}."
    return [Reason(code="identifiers_conflict", message=message)]


def _not_found(request: Request, missing: Missing, registries: Registries) -> Identity:
    if missing.status != "not_found":
        check = unanswered("registration", missing, "registration_not_covered")
    elif _says_nothing(missing, request, registries):
        remedy = registries.remedy(request.country, "legal_entity_data") or "The company's number would help."
        summary = f"Not in the LEI directory, which proves nothing: most firms have no LEI. {remedy}"
        check = checked("registration", "inconclusive", summary, "registration_not_covered")
    else:
        asked = f"number {request.number}" if request.number else f"a company named {request.name}"
        summary = f"Could not find {asked} in {request.country}. {missing.detail}"
        check = checked("registration", "fail", summary, "company_not_found")
    return Identity(checks=(check,))


def _ambiguous(companies: list[Company]) -> Identity:
    candidates = tuple(
        Candidate(id=f"c{at}", **dict(company)) for at, company in enumerate(companies, start=1)
    )
    summary = (
        f"{len(candidates)} records could be this company."
        if len(candidates) > 1
        else "One record comes close, but the name alone does not settle it."
    )
    return Identity(
        candidates=candidates, checks=(checked("registration", "inconclusive", summary, "company_ambiguous"),)
    )
