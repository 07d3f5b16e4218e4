"""Whether the LEI and the VAT number of a request point at the company that was found."""

from kyb.domain.identity.country import within
from kyb.domain.identity.identifiers import same_number
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, VatStatus
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason, about
from kyb.domain.run.request import Request
from kyb.verification.namesakes import is_named
from kyb.verification.reasons import outage


def lei_doubts(request: Request, company: Company, by_lei: Company | Missing | None) -> list[Reason]:
    if by_lei is None:
        return []
    if isinstance(by_lei, Missing):
        if by_lei.status == "unavailable":
            return [outage(by_lei)]
        code = Code.lei_not_found if by_lei.status == "not_found" else Code.lei_not_covered
        message = f"The LEI {request.lei} could not be confirmed. {by_lei.detail}"
        return [Reason(code=code, about=request.lei, message=message)]
    number = request.number or company.number
    if number and by_lei.number:
        agrees = same_number(by_lei.number, number)
    else:
        named = any(is_named(name, company.names) for name in by_lei.names)
        agrees = named and company.lei in (None, by_lei.lei)
    if agrees and within(by_lei.country, request.country):
        return []
    message = (
        f"The LEI belongs to {by_lei.name} ({by_lei.country} {by_lei.number or 'with no number'}), "
        f"not to the company requested ({request.country} {number or request.name})."
    )
    url = by_lei.provenance.url
    return [Reason(code=Code.identifiers_conflict, about=request.lei, message=message, source_url=url)]


def vat_doubts(request: Request, company: Company, by_vat: VatStatus | Missing | None) -> list[Reason]:
    if _is_groups(by_vat):
        return []
    number = number_behind_vat(request, by_vat)
    if number and company.number:
        if same_number(number, company.number):
            return []
        message = f"The VAT number belongs to company {number}, not to {company.number}."
    elif company.vat and request.vat and company.vat[:2] == request.vat[:2] and company.vat != request.vat:
        message = f"The register gives the company's VAT number as {company.vat}, not {request.vat}."
    else:
        return []
    return [Reason(code=Code.identifiers_conflict, about=about(request.vat), message=message)]


def number_behind_vat(request: Request, by_vat: VatStatus | Missing | None) -> str | None:
    vat = request.vat or ""
    if vat[:2] != request.country or _is_groups(by_vat):
        return None
    if isinstance(by_vat, VatStatus) and by_vat.number:
        return by_vat.number
    # These two countries build the VAT number from the register number.
    return {"FR": vat[4:], "NO": vat[2:11]}.get(request.country)


def _is_groups(by_vat: VatStatus | Missing | None) -> bool:
    """A group's number is none of its members' own, so it neither identifies nor contradicts one."""
    return isinstance(by_vat, VatStatus) and by_vat.is_groups
