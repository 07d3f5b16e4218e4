"""Which company a request names. An identifier settles it; a name does so only when one record fits."""

from kyb.domain.identity.country import LOCALLY_NUMBERED
from kyb.domain.identity.identifiers import same_number
from kyb.domain.identity.names import legal_name
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Candidate, Company, Matches, VatStatus
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Checked, CheckStatus
from kyb.domain.run.request import Request
from kyb.domain.run.result import Identity, Run
from kyb.sources.routing import Registries
from kyb.verification import unregistered
from kyb.verification.conflicts import lei_doubts, number_behind_vat, vat_doubts
from kyb.verification.corroboration import corroborate
from kyb.verification.name import name_check
from kyb.verification.namesakes import MAX_CANDIDATES, fits, is_named, pick
from kyb.verification.reasons import checked, unanswered
from kyb.verification.registration import registration_check


def identify(run: Run, registries: Registries) -> Identity:
    request = run.request
    by_lei = registries.company_by_lei(request.lei, request.country) if request.lei else None
    by_vat = registries.taxpayer(request.vat) if request.vat else None
    # A later check of a chosen company reads its record again, by its number.
    chosen = run.chosen if run.previous_run_id or not request.number else None
    found = chosen or _find(request, registries, by_lei, by_vat)
    if isinstance(found, Missing):
        return _not_found(request, request.number or number_behind_vat(request, by_vat), found, registries)
    if isinstance(found, list):
        return _ambiguous(request, found, registries)
    company, doubts = corroborate(found, registries, run.created_at)
    if request.vat and registries.is_in_vat_group(company, request.vat):
        company = company.model_copy(update={"vat": request.vat})
    doubts += [*lei_doubts(request, company, by_lei), *vat_doubts(request, company, by_vat)]
    registration = registration_check(company, doubts, run.created_at)
    return Identity(company=company, checks=(registration, name_check(request, company, bool(run.chosen))))


def _find(
    request: Request,
    registries: Registries,
    by_lei: Company | Missing | None,
    by_vat: VatStatus | Missing | None,
) -> Company | list[Company] | Missing:
    if isinstance(by_lei, Company) and (not request.number or _has_number(by_lei, request.number)):
        return by_lei
    number = request.number or number_behind_vat(request, by_vat)
    found = _by_number(number, request, registries) if number else _without_number(request, registries)
    if not (isinstance(found, Missing) and _says_nothing(found, registries)):
        return found
    if isinstance(by_lei, Company):
        return by_lei
    # Poland's register is reached only through the number that its tax office gives.
    if request.country == "PL" and isinstance(by_vat, Missing) and by_vat.status == "unavailable":
        return by_vat
    return _taxpayer(request, by_vat) or found


def _by_number(number: str, request: Request, registries: Registries) -> Company | list[Company] | Missing:
    found = registries.company(number, request.country)
    if isinstance(found, Company):
        if request.country not in LOCALLY_NUMBERED or fits(request, found):
            return found
        detail = "The record with this number has another name, and may be in another court's register."
        found = Missing(status="not_found", source=found.provenance.source, detail=detail)
    is_spelled_freely = (
        request.country in LOCALLY_NUMBERED or registries.standing(found.source) == "directory"
    )
    if found.status != "not_found" or not is_spelled_freely:
        return found

    # The number may be kept with its court, or with whatever dots and dashes it was filed.
    def is_it(row: Company) -> bool:
        return _has_number(row, number) and fits(request, row)

    matches = registries.search(legal_name(request.name), request.country, is_it)
    rows = list(filter(is_it, matches.companies)) if isinstance(matches, Matches) else []
    return rows[0] if len(rows) == 1 else rows or found


def _without_number(request: Request, registries: Registries) -> Company | list[Company] | Missing:
    by_vat = registries.company_by_vat(request.vat, request.country) if request.vat else None
    return by_vat if isinstance(by_vat, Company) else _by_name(request, registries)


def _by_name(request: Request, registries: Registries) -> Company | list[Company] | Missing:
    matches = registries.search(legal_name(request.name), request.country, lambda row: fits(request, row))
    if isinstance(matches, Missing):
        return matches
    detail = "No record has this name."
    if not matches.complete:
        detail = "The search found more records than were read, and none of those read has this name."
    absent = Missing(status="not_found", source=matches.provenance.source, detail=detail)
    if unregistered.may_be_unregistered(request):
        rows = tuple(row for row in matches.companies if unregistered.could_be_it(request, row))
        if not rows:
            return absent
        matches = matches.model_copy(update={"companies": rows})
    return pick(request, matches) or absent


def _has_number(company: Company, number: str) -> bool:
    return same_number(company.number or "", number)


def _says_nothing(missing: Missing, registries: Registries) -> bool:
    """A directory such as GLEIF holds few of a country's companies, so absence from it proves nothing."""
    return missing.status == "not_covered" or (
        missing.status == "not_found" and registries.standing(missing.source) == "directory"
    )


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


def _not_found(request: Request, number: str | None, missing: Missing, registries: Registries) -> Identity:
    if missing.status == "unavailable":
        check = unanswered("registration", missing, Code.registration_not_covered)
    elif _says_nothing(missing, registries):
        check = _beyond_reach(request, missing, registries)
    elif unregistered.may_be_unregistered(request) and not number:
        check = unregistered.absent(request)
    else:
        asked = f"number {number}" if number else f"a company named {request.name}"
        summary = f"Could not find {asked} in {request.country}. {missing.detail}"
        check = checked("registration", "fail", summary, Code.company_not_found)
    return Identity(checks=(check,))


def _beyond_reach(request: Request, missing: Missing, registries: Registries) -> Checked:
    """Says what would let a register be read."""
    registers = [it for it in registries.covering(request.country, "legal_entity_data") if it.needs]
    advice = [f"{it.source.title} needs {it.needs}." for it in registers]
    status: CheckStatus = "not_covered"
    detail = missing.detail
    if missing.status == "not_found":
        status = "inconclusive"
        detail = "It is not in the directories that were searched, which proves nothing: most firms are not."
        advice = advice or [registries.remedy(request.country, "legal_entity_data")]
    summary = " ".join((detail, *advice)).strip()
    action = f"Run the check again with {registers[0].needs}." if registers else None
    action = action or unregistered.ask_for_proof(request)
    return checked("registration", status, summary, Code.registration_not_covered, action=action)


def _ambiguous(request: Request, companies: list[Company], registries: Registries) -> Identity:
    candidates = tuple(
        Candidate(id=f"c{at}", **dict(company)) for at, company in enumerate(companies, start=1)
    )
    count = f"{len(companies)} records" if len(companies) > 1 else "One record"
    summary = f"{count} could be this company, and the name does not settle it."
    if not any(fits(request, company) for company in companies):
        summary = f"No record has this very name. {count} came close."
    if len(companies) == MAX_CANDIDATES:
        summary += f" No more than {MAX_CANDIDATES} are shown, so give the number if it is none of these."
    if all(registries.standing(company.provenance.source) == "directory" for company in companies):
        summary += " Only directories were searched, and most firms are in none."
    return Identity(
        candidates=candidates,
        checks=(checked("registration", "inconclusive", summary, Code.company_ambiguous),),
    )
