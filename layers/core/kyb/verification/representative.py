"""The `representative` check: whether whoever applies is a current officer or owner."""

from collections.abc import Sequence

from kyb.domain.lookup import Missing
from kyb.domain.run.company import Officers
from kyb.domain.run.party import Party
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Checked
from kyb.domain.run.request import DeclaredParty
from kyb.ownership.roster import is_declared_as
from kyb.ownership.walk import Walk
from kyb.verification.reasons import checked, unanswered


def representative_check(
    applicants: Sequence[DeclaredParty], officers: Officers | Missing, walk: Walk
) -> Checked:
    """The customer's own declaration vouches for nobody: a register or a verification must."""
    owner_ids = {holding.owner for holding in walk.holdings if holding.basis == "register"}
    known: list[tuple[Party, str]] = [
        *((officer, officer.role) for officer in walk.officers),
        *((party, "owner") for party in walk.parties if party.id in owner_ids),
    ]
    roles = {
        applicant.name: dict.fromkeys(role for party, role in known if _is(applicant, party))
        for applicant in applicants
    }
    url = officers.provenance.url if isinstance(officers, Officers) else None
    unknown = [applicant for applicant in applicants if not roles[applicant.name]]
    strangers = ", ".join(applicant.name for applicant in unknown)
    if not unknown:
        sentences = (f"{name} is on the register as {' and '.join(held)}." for name, held in roles.items())
        return checked("representative", "pass", " ".join(sentences), url=url)
    if all(applicant.name in walk.misdated for applicant in unknown):
        # The `ownership` check gives the reason.
        summary = f"{strangers} is on the register with another birth date."
        return checked("representative", "fail", summary, url=url)
    if isinstance(officers, Officers) and officers.complete:
        summary = f"{strangers} is neither a current officer nor a registered owner."
        return checked("representative", "fail", summary, Code.representative_not_found, url, of=strangers)
    if walk.verification:
        summary = f"{strangers} is among the people who were verified against a document."
        return checked("representative", "pass", summary)
    if isinstance(officers, Missing):
        return unanswered("representative", officers, Code.representative_not_covered, of=strangers)
    summary = f"{strangers} is not among the officers that could be read."
    return checked(
        "representative", "inconclusive", summary, Code.representative_not_covered, url, of=strangers
    )


def _is(applicant: DeclaredParty, party: Party) -> bool:
    return is_declared_as(party, applicant.as_party())
