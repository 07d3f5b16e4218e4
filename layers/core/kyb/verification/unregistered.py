"""Customers that need be in no company register, such as a trust or a sole trader."""

from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.identity.names import legal_name
from kyb.domain.run.company import Company
from kyb.domain.run.kinds import kind
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Checked
from kyb.domain.run.request import Request
from kyb.verification.namesakes import fits, full_name
from kyb.verification.reasons import checked


def may_be_unregistered(request: Request) -> bool:
    """A number, or a legal form in the name, says that it is registered after all."""
    has_form = bool(split_legal_form(legal_name(request.name))[1])
    return request.entity_kind != "company" and not request.number and not has_form


def could_be_it(request: Request, row: Company) -> bool:
    """The trader Ada Quillon is not Ada Quillon Ltd, and a name that only comes close is nobody's."""
    is_company = not row.entity_kind and bool(split_legal_form(full_name(row))[1])
    return fits(request, row) and (kind(request.entity_kind).may_be_a_company or not is_company)


def absent(request: Request) -> Checked:
    title = kind(request.entity_kind).title.lower()
    summary = f"The company register has no record of it, and a {title} need have none."
    action = ask_for_proof(request)
    return checked("registration", "not_covered", summary, Code.registration_not_covered, action=action)


def ask_for_proof(request: Request) -> str | None:
    if request.entity_kind == "company":
        return None
    return f"Ask the customer for {kind(request.entity_kind).document}."
