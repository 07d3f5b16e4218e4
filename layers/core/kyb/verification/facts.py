"""Derives a run's hard facts from what its lookups and its screening found. It does no I/O."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from kyb.domain.customer.review import clearance_bases
from kyb.domain.lookup import Missing
from kyb.domain.run.company import BankAccountMatch, Officers, VatStatus
from kyb.domain.run.country_risk import CountryLists, CountryRisk
from kyb.domain.run.party import Party
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Checked, Reason, Report
from kyb.domain.run.request import Request
from kyb.domain.run.result import Facts, Identity
from kyb.domain.run.screening import Screened
from kyb.ownership.assess import assess
from kyb.ownership.walk import Walk
from kyb.screening.remote import Cast
from kyb.verification import sanctions, vouched
from kyb.verification.background import background_reasons, without_background
from kyb.verification.board import board_doubts
from kyb.verification.countries import country_risk
from kyb.verification.reasons import STEP_FAILED
from kyb.verification.registration import with_doubts
from kyb.verification.representative import representative_check
from kyb.verification.tax import bank_account_check, vat_check


class Lookups(NamedTuple):
    """What the registers said. An answer that the request gave no ground to ask for is not read."""

    request: Request
    identity: Identity
    walk: Walk
    vat: VatStatus | Missing
    bank_account: BankAccountMatch | Missing
    country_lists: CountryLists | Missing | None = None

    @property
    def parties(self) -> tuple[Party, ...]:
        """Everyone to be screened."""
        return (*self.walk.parties, *self.walk.officers, *self.walk.associates)

    @property
    def cast(self) -> Cast:
        walk = self.walk
        hidden = {gap.party for gap in walk.gaps if gap.cause == "undisclosed"}
        own = [party for party in (*walk.parties, *walk.officers) if party.id not in hidden]
        return Cast(self.identity.company, self.parties, own, walk.officers)


def with_clearances(screened: Screened, cleared: Collection[str]) -> Screened:
    """`cleared` holds the basis of each clearance that stands for this customer."""
    hits = tuple(
        hit.model_copy(update={"status": "cleared"}) if clearance_bases(hit).intersection(cleared) else hit
        for hit in screened.screening.hits
    )
    return screened.model_copy(update={"screening": screened.screening.model_copy(update={"hits": hits})})


def derive_facts(lookups: Lookups, screened: Screened, threshold_pct: float) -> Facts:
    identity, walk = lookups.identity, lookups.walk
    screened = sanctions.without_distant_peps(screened, walk)
    ownership, ownership_check, through_owners = assess(walk, screened.screening, threshold_pct)
    if not identity.company and not walk.verification:
        # The `registration` check already says why no owner was looked up, and what to do about it.
        others = tuple(reason for reason in ownership_check.reasons if reason.code != Code.ownership_gap)
        ownership_check = ownership_check.model_copy(update={"reasons": others})
    unscreened = _unscreened(lookups)
    if ownership.senior_manager_fallback and not ownership.senior_managers and not unscreened:
        message = "Nobody qualifies as a beneficial owner, and no senior manager is named to stand in."
        unscreened.append(Reason(code=Code.officers_incomplete, about="managers", message=message))
    further = (*through_owners, *unscreened)
    checks = (
        *_identity_checks(lookups),
        *_requested_checks(lookups),
        ownership_check,
        sanctions.full_check(
            without_background(screened), walk, further, owners_unknown=_owners_unknown(lookups)
        ),
    )
    of_checks = [reason for each in checks for reason in each.reasons]
    countries, country_reasons = _countries(lookups)
    return Facts(
        company=identity.company,
        candidates=identity.candidates,
        officers=walk.officers,
        report=Report(checks=tuple(each.check for each in checks)),
        ownership=ownership,
        screening=screened.screening,
        country_risk=countries,
        reasons=(*of_checks, *background_reasons(screened), *country_reasons),
    )


def _identity_checks(lookups: Lookups) -> Iterator[Checked]:
    identity, board = lookups.identity, lookups.walk.board
    for checked in identity.checks:
        if checked.check.check == "registration":
            if lookups.walk.verification:
                checked = vouched.registration_by_document(checked, identity)
            if identity.company and isinstance(board, Officers):
                checked = with_doubts(checked, board_doubts(identity.company, board))
        yield checked


def _requested_checks(lookups: Lookups) -> Iterator[Checked]:
    request, company = lookups.request, lookups.identity.company
    applicants = [party for party in request.people if "applicant" in party.roles]
    if applicants and company:
        yield representative_check(applicants, lookups.walk.board or STEP_FAILED, lookups.walk)
    if request.vat:
        yield vat_check(request, company, lookups.vat)
    if request.iban:
        yield bank_account_check(request.iban, lookups.bank_account)


def _unscreened(lookups: Lookups) -> list[Reason]:
    walk = lookups.walk
    board = walk.board
    if walk.verification and not lookups.identity.company:
        board = Missing(status="not_covered", detail="The verified declaration names nobody who runs it.")
    reasons = [*sanctions.unscreened_officers(board), *walk.unscreened]
    if walk.verification and vouched.names_who_runs_it(walk):
        return [reason for reason in reasons if not reason.kind.has(Trait.DIRECTORS_UNKNOWN)]
    return reasons


def _owners_unknown(lookups: Lookups) -> bool:
    """Where no register is within reach, the check speaks only for the names that were given."""
    identity = lookups.identity
    codes = {reason.code for checked in identity.checks for reason in checked.reasons}
    if identity.company is None and codes == {Code.registration_not_covered}:
        return any(gap.retryable for gap in lookups.walk.gaps)
    return bool(lookups.walk.gaps) or (identity.company is None and Code.source_unavailable in codes)


def _countries(lookups: Lookups) -> tuple[CountryRisk | None, list[Reason]]:
    lists, walk = lookups.country_lists, lookups.walk
    if lists is None:
        return None, []
    if isinstance(lists, Missing):
        return None, [Reason(code=Code.run_failed, about="countries", message=lists.detail)]
    present = [associate for associate in walk.associates if not associate.former]
    parties = (*walk.parties, *walk.officers, *present)
    return country_risk(parties, lookups.request, lookups.identity.company, lists)
