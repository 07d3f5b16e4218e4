"""Screens everyone that the run has found, and freezes the hard facts.

Every failure before this step is caught into it, so it counts on nothing that an earlier step should store.
"""

from kyb.domain.review import clearance_basis, customer_id
from kyb.domain.run import Facts, Identity
from kyb.domain.screening import Screened
from kyb.screening.screen import screen as screen_parties
from kyb.settings import load_settings
from kyb.steps.context import Context
from kyb.steps.trace import stored_walk
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import BANK_ACCOUNT, CLEARANCE, FACTS, IDENTITY, OFFICERS, SETUP, VAT_STATUS
from kyb.storage.lists import BucketStore
from kyb.verification.facts import Lookups, derive_facts, with_clearances
from kyb.verification.reasons import STEP_FAILED, checked

_NOT_LOOKED_UP = Identity(
    checks=(checked("registration", "inconclusive", "The company's lookup did not finish.", "run_failed"),)
)


def screen(run_id: str) -> dict[str, object]:
    context = Context(run_id)
    facts = context.case.once(FACTS, lambda: _facts(context))
    return {"run_id": run_id, "identified": facts.company is not None, "turn": 0}


def _facts(context: Context) -> Facts:
    lookups, setup = _lookups(context), context.case.get(SETUP)
    chosen = setup or load_settings()
    asker = context.gateway if setup and "opensanctions" in setup.sources else None
    screened = screen_parties(lookups.parties, BucketStore(), chosen.lists, asker)
    cleared = _apply_clearances(context.case, lookups, screened)
    return derive_facts(lookups, cleared, chosen.owner_threshold_pct)


def _lookups(context: Context) -> Lookups:
    case, request = context.case, context.run.request
    officers = stored.root if (stored := case.get(OFFICERS)) else STEP_FAILED
    vat = case.get(VAT_STATUS) if request.vat else None
    bank_account = case.get(BANK_ACCOUNT) if request.iban else None
    return Lookups(
        request=request,
        identity=case.get(IDENTITY) or _NOT_LOOKED_UP,
        walk=stored_walk(context, officers),
        officers=officers,
        vat=vat.root if vat else STEP_FAILED,
        bank_account=bank_account.root if bank_account else STEP_FAILED,
    )


def _apply_clearances(case: CaseFile, lookups: Lookups, screened: Screened) -> Screened:
    """Each clearance that applies is copied into the run's own file, for the auditor."""
    if not screened.screening.hits:
        return screened
    bases = {clearance_basis(hit) for hit in screened.screening.hits}
    customer = CaseFile(customer_id(lookups.request, lookups.identity.company))
    standing = [clearance for clearance in customer.all(CLEARANCE) if clearance.basis in bases]
    for clearance in standing:
        case.put(CLEARANCE, clearance, clearance.basis)
    return with_clearances(screened, {clearance.basis for clearance in standing})
