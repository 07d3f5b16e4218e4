"""One lookup about the company. The state machine runs these side by side."""

from kyb.domain.lookup import Capability
from kyb.domain.run.party import OwnerAnswers
from kyb.steps.asking import AskingContext
from kyb.storage.documents import BANK_ACCOUNT, DIRECT_OWNERS, IDENTITY, OFFICERS, VAT_STATUS
from kyb.verification.tax import ask_bank_account


def check(context: AskingContext, capability: Capability) -> None:
    folder, registries, request = context.folder, context.registries, context.run.request
    company = folder.require(IDENTITY).company
    # A repeat asks no provider: the gateway replays the run's stored replies.
    if capability == "officers" and company:
        folder.put(OFFICERS, OFFICERS.model(registries.officers(company)))
    elif capability == "beneficial_owners" and company:
        folder.put(DIRECT_OWNERS, OwnerAnswers(answers=tuple(registries.owners(company))))
    elif capability == "vat_status" and request.vat:
        folder.put(VAT_STATUS, VAT_STATUS.model(registries.vat_status(request.vat)))
    elif capability == "bank_account_match":
        folder.put(BANK_ACCOUNT, BANK_ACCOUNT.model(ask_bank_account(request, company, registries)))
