"""The `vat` and `bank_account` checks."""

from collections.abc import Sequence

from kyb.domain.identity.identifiers import same_number
from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.lookup import Missing
from kyb.domain.run.company import BankAccountMatch, Company, VatStatus
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Checked
from kyb.domain.run.request import Request
from kyb.sources.routing import Registries
from kyb.verification.namesakes import is_named
from kyb.verification.reasons import checked, unanswered

SHORTEST_CUT_NAME = 30
"""Some tax offices cut a long name short. A name under this length is taken to be whole."""
_UNNAMED_GROUP = "group registration"
"""How VIES begins what it gives in place of a group's name."""


def vat_check(request: Request, company: Company | None, answer: VatStatus | Missing) -> Checked:
    if isinstance(answer, Missing):
        if answer.status == "not_found":
            summary = f"{request.vat} is not a registered VAT number."
            return checked("vat", "fail", summary, Code.vat_invalid, of=request.vat)
        return unanswered("vat", answer, Code.vat_not_covered, of=request.vat)
    url = answer.provenance.url
    if not answer.valid:
        wording = f' The register says "{answer.status_text}".' if answer.status_text else ""
        summary = f"{answer.vat} is not an active VAT number.{wording}"
        return checked("vat", "fail", summary, Code.vat_invalid, url, of=request.vat)
    belongs = _belongs(request, company, answer)
    if belongs is None:
        summary = f"{answer.vat} is valid, but the tax office {_what_is_withheld(answer)}."
        return checked("vat", "warning", summary, Code.vat_name_withheld, url)
    if belongs:
        holder = company.name if company else answer.name
        return checked("vat", "pass", f"{answer.vat} is valid and belongs to {holder}.", url=url)
    summary = f"{answer.vat} is valid, but belongs to {answer.name or f'company {answer.number}'}."
    return checked("vat", "fail", summary, Code.vat_name_mismatch, url, of=(answer.vat, answer.name))


def _what_is_withheld(status: VatStatus) -> str:
    if status.is_groups:
        return f'names only a VAT group, and not its members: "{status.name}"'
    if status.name:
        return f"gives only the start of its holder's name: {status.name}"
    return "does not say whose it is"


def _belongs(request: Request, company: Company | None, status: VatStatus) -> bool | None:
    """None when the tax office does not say enough."""
    own_number = company.number if company and status.vat[:2] == company.country else None
    if own_number and status.number and not status.is_groups:
        return same_number(own_number, status.number)
    if company and company.vat == status.vat:
        return True
    if not status.name:
        return None
    names = company.names if company else (request.name,)
    if status.is_groups:
        return None if _may_hold(status.name, names) else False
    # Greece gives the trading name after the registered one.
    if any(is_named(holder, names) for holder in status.name.split("||")):
        return True
    return None if any(_is_cut_from(name, status.name) for name in names) else False


def _may_hold(group: str, names: Sequence[str]) -> bool:
    """A group that has a name of its own must bear the company's, or anyone could give its number."""
    stems = (split_legal_form(name)[0] for name in names)
    return group.lower().startswith(_UNNAMED_GROUP) or any(
        set(stem) <= set(words(group)) for stem in stems if stem
    )


def _is_cut_from(name: str, start: str) -> bool:
    cut, whole = "".join(words(start)), "".join(words(name))
    return len(start) >= SHORTEST_CUT_NAME and whole.startswith(cut) and not split_legal_form(start)[1]


def ask_bank_account(
    request: Request, company: Company | None, registries: Registries
) -> BankAccountMatch | Missing:
    # The register's own VAT number comes first: the account must be this company's, not just anyone's.
    vat = (company.vat if company else None) or request.vat
    if not registries.covering(vat[:2] if vat else request.country, "bank_account_match"):
        return registries.not_covered(request.country, "bank_account_match")
    if not vat or not request.iban:
        return Missing(status="not_covered", detail="A bank account can be checked only with a VAT number.")
    if not (company and company.vat):
        holder = registries.taxpayer(vat)
        if isinstance(holder, Missing) and holder.status == "unavailable":
            return holder
        if isinstance(holder, VatStatus) and _belongs(request, company, holder) is False:
            detail = "The account was not checked, because the VAT number is another company's."
            return Missing(status="not_covered", detail=detail)
    return registries.bank_account(vat, request.iban)


def bank_account_check(iban: str, answer: BankAccountMatch | Missing) -> Checked:
    if isinstance(answer, Missing) and answer.status != "not_found":
        return unanswered("bank_account", answer, Code.bank_account_not_covered, of=iban)
    url = None if isinstance(answer, Missing) else answer.provenance.url
    if isinstance(answer, BankAccountMatch) and answer.belongs_to_company:
        return checked("bank_account", "pass", "The tax office lists this account as the company's.", url=url)
    summary = "The tax office does not list this account as the company's."
    return checked("bank_account", "fail", summary, Code.bank_account_mismatch, url, of=iban)
