"""The `vat` and `bank_account` checks."""

from kyb.domain.answer import Missing
from kyb.domain.company import BankAccountMatch, Company, VatStatus
from kyb.domain.identifiers import same_number
from kyb.domain.report import Checked
from kyb.domain.request import Request
from kyb.sources.routing import Registries
from kyb.verification.namesakes import all_names, is_named
from kyb.verification.reasons import checked, unanswered


def vat_check(request: Request, company: Company | None, answer: VatStatus | Missing) -> Checked:
    if isinstance(answer, Missing):
        if answer.status == "not_found":
            return checked("vat", "fail", f"{request.vat} is not a registered VAT number.", "vat_invalid")
        return unanswered("vat", answer, "vat_not_covered")
    url = answer.provenance.url
    if not answer.valid:
        wording = f' The register says "{answer.status_text}".' if answer.status_text else ""
        return checked(
            "vat", "fail", f"{answer.vat} is not an active VAT number.{wording}", "vat_invalid", url
        )
    if company and company.number and answer.number and answer.vat[:2] == company.country:
        belongs = same_number(company.number, answer.number)
    elif company and company.vat == answer.vat:
        belongs = True
    elif answer.name:
        belongs = is_named(answer.name, all_names(company) if company else [request.name])
    else:
        summary = f"{answer.vat} is valid, but the tax office does not say whose it is."
        return checked("vat", "warning", summary, "vat_name_withheld", url)
    if belongs:
        return checked("vat", "pass", f"{answer.vat} is valid and is this company's.", url=url)
    summary = f"{answer.vat} is valid, but belongs to {answer.name or answer.number}."
    return checked("vat", "fail", summary, "vat_name_mismatch", url)


def ask_bank_account(
    request: Request, company: Company | None, registries: Registries
) -> BankAccountMatch | Missing:
    # The register's own VAT number comes first: the account must be this company's, not just anyone's.
    vat = (company.vat if company else None) or request.vat
    if not vat or not request.iban:
        return Missing(status="not_covered", detail="A bank account can be checked only with a VAT number.")
    return registries.bank_account(vat, request.iban)


def bank_account_check(answer: BankAccountMatch | Missing) -> Checked:
    if isinstance(answer, Missing) and answer.status != "not_found":
        return unanswered("bank_account", answer, "bank_account_not_covered")
    url = None if isinstance(answer, Missing) else answer.provenance.url
    if isinstance(answer, BankAccountMatch) and answer.belongs_to_company:
        return checked("bank_account", "pass", "The tax office lists this account as the company's.", url=url)
    summary = "The tax office does not list this account as the company's."
    return checked("bank_account", "fail", summary, "bank_account_mismatch", url)
