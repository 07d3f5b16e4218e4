"""The `name` check: whether the submitted name is the registered one."""

from kyb.domain.identity.names import compare_company_names, legal_name
from kyb.domain.run.company import Company
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Checked
from kyb.domain.run.request import Request
from kyb.verification.namesakes import full_name, is_named
from kyb.verification.reasons import checked


def name_check(request: Request, company: Company, chosen_by_analyst: bool) -> Checked:
    url = company.provenance.url
    if compare_company_names(request.name, company.name) == "same":
        return checked("name", "pass", "The submitted name is the registered name.", url=url)
    if legal_name(request.name) != request.name and is_named(request.name, [full_name(company)]):
        return checked("name", "pass", f"The name is {company.name}, with another beside it.", url=url)
    if is_named(request.name, [full_name(company)]):
        return checked("name", "pass", f"The name is {company.name}, legal form aside.", url=url)
    if is_named(request.name, [company.name]):
        summary = f"The name is {company.name}, but its legal form is {company.legal_form}."
        return checked("name", "warning", summary, Code.name_variant, url)
    if is_named(request.name, company.other_names):
        summary = f"{request.name} is another registered name of {company.name}."
        return checked("name", "warning", summary, Code.name_variant, url)
    if is_named(request.name, company.former_names):
        summary = f"{request.name} is a former name; the company is now {company.name}."
        return checked("name", "warning", summary, Code.name_former, url)
    if chosen_by_analyst:
        summary = f"An analyst chose {company.name} for {request.name}."
        return checked("name", "warning", summary, Code.name_variant, url)
    summary = f"The submitted name is {request.name}, but the record is of {company.name}."
    return checked(
        "name", "fail", summary, Code.name_mismatch, url, of=(request.name.casefold(), company.name)
    )
