"""Derives a run's hard facts from what its lookups and its screening found. It does no I/O."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from kyb.domain.answer import Missing
from kyb.domain.company import BankAccountMatch, Officers, VatStatus
from kyb.domain.ownership import Ownership
from kyb.domain.party import Party
from kyb.domain.report import Checked, Reason, Report
from kyb.domain.request import Request
from kyb.domain.review import clearance_bases
from kyb.domain.run import Facts, Identity
from kyb.domain.screening import Screened
from kyb.ownership.assess import assess
from kyb.ownership.walk import Walk
from kyb.screening.check import sanctions_check
from kyb.verification.reasons import outage
from kyb.verification.representative import representative_check
from kyb.verification.tax import bank_account_check, vat_check


@dataclass(frozen=True)
class Lookups:
    """What the registers said. An answer that the request gave no ground to ask for is not read."""

    request: Request
    identity: Identity
    walk: Walk
    officers: Officers | Missing
    vat: VatStatus | Missing
    bank_account: BankAccountMatch | Missing

    @property
    def parties(self) -> tuple[Party, ...]:
        """Everyone to be screened."""
        return (*self.walk.parties, *self.walk.officers)


def with_clearances(screened: Screened, cleared: Collection[str]) -> Screened:
    """`cleared` holds the basis of each clearance that stands for this customer."""
    hits = tuple(
        hit.model_copy(update={"status": "cleared"}) if clearance_bases(hit).intersection(cleared) else hit
        for hit in screened.screening.hits
    )
    return screened.model_copy(update={"screening": screened.screening.model_copy(update={"hits": hits})})


def derive_facts(lookups: Lookups, screened: Screened, threshold_pct: float) -> Facts:
    identity = lookups.identity
    ownership, ownership_check, through_owners = assess(lookups.walk, screened.screening, threshold_pct)
    if not identity.company:
        # The `registration` check already says why no owner was looked up, and what to do about it.
        others = tuple(reason for reason in ownership_check.reasons if reason.code != "ownership_gap")
        ownership_check = ownership_check.model_copy(update={"reasons": others})
    checks = (
        *identity.checks,
        *_requested_checks(lookups, ownership),
        ownership_check,
        _sanctions(sanctions_check(screened), through_owners, _unscreened_officers(lookups)),
    )
    return Facts(
        company=identity.company,
        candidates=identity.candidates,
        officers=lookups.walk.officers,
        report=Report(checks=tuple(each.check for each in checks)),
        ownership=ownership,
        screening=screened.screening,
        reasons=tuple(reason for each in checks for reason in each.reasons),
    )


def _requested_checks(lookups: Lookups, ownership: Ownership) -> Iterator[Checked]:
    request, company = lookups.request, lookups.identity.company
    applicants = [party for party in request.people if "applicant" in party.roles]
    if applicants and company:
        yield representative_check(applicants, lookups.officers, ownership)
    if request.vat:
        yield vat_check(request, company, lookups.vat)
    if request.iban:
        yield bank_account_check(lookups.bank_account)


def _unscreened_officers(lookups: Lookups) -> Reason | None:
    officers = lookups.officers
    if not lookups.identity.company or (isinstance(officers, Officers) and officers.complete):
        return None
    if isinstance(officers, Officers):
        if officers.failure and officers.failure.status == "unavailable":
            return outage(officers.failure)
        message = "The register holds officers whose names could not be read, so they were not screened."
        return Reason(code="officers_incomplete", message=message, source_url=officers.provenance.url)
    if officers.status == "unavailable":
        return outage(officers)
    return Reason(code="officers_incomplete", message=f"No officer was screened. {officers.detail}")


def _sanctions(on_lists: Checked, through_owners: Sequence[Reason], unscreened: Reason | None) -> Checked:
    """Adds what the lists alone do not show: ownership by listed parties, and officers left unscreened."""
    further = (*through_owners, *filter(None, [unscreened]))
    status = on_lists.check.status
    if any(reason.code == "blocked_by_ownership" for reason in further):
        status = "fail"
    elif further and status in ("pass", "warning"):
        status = "inconclusive" if unscreened else "warning"
    summary = " ".join((on_lists.check.summary, *(reason.message for reason in further)))
    check = on_lists.check.model_copy(update={"status": status, "summary": summary})
    return Checked(check=check, reasons=(*on_lists.reasons, *further))
