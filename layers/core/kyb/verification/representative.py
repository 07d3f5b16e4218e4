"""The `representative` check: whether whoever applies is a current officer or owner."""

from collections.abc import Sequence

from kyb.domain.answer import Missing
from kyb.domain.company import Officers
from kyb.domain.names import compare_company_names, same_person_name
from kyb.domain.ownership import Ownership
from kyb.domain.party import Party
from kyb.domain.report import Checked
from kyb.domain.request import DeclaredParty
from kyb.verification.reasons import checked, unanswered


def representative_check(
    applicants: Sequence[DeclaredParty], officers: Officers | Missing, ownership: Ownership
) -> Checked:
    """The customer's own declaration vouches for nobody: only what a register says counts."""
    owner_ids = {holding.owner for holding in ownership.holdings if holding.basis == "register"}
    known: list[tuple[Party, str]] = [
        *(
            (officer, officer.role)
            for officer in (officers.officers if isinstance(officers, Officers) else ())
        ),
        *((party, "owner") for party in ownership.parties if party.id in owner_ids),
    ]
    roles = {
        applicant.name: dict.fromkeys(role for party, role in known if _is(applicant, party))
        for applicant in applicants
    }
    url = officers.provenance.url if isinstance(officers, Officers) else None
    strangers = ", ".join(name for name, held in roles.items() if not held)
    if not strangers:
        summary = " ".join(
            f"{name} is on the register as {' and '.join(held)}." for name, held in roles.items()
        )
        return checked("representative", "pass", summary, url=url)
    if isinstance(officers, Missing):
        return unanswered("representative", officers, "representative_not_covered")
    if not officers.complete:
        summary = f"{strangers} is not among the officers that could be read."
        return checked("representative", "inconclusive", summary, "representative_not_covered", url)
    summary = f"{strangers} is neither a current officer nor a registered owner."
    return checked("representative", "fail", summary, "representative_not_found", url)


def _is(applicant: DeclaredParty, party: Party) -> bool:
    if applicant.kind == "company":
        return compare_company_names(applicant.name, party.name) != "different"
    declared, registered = applicant.birth_date or "", party.birth_date or ""
    same_birth = declared.startswith(registered) or registered.startswith(declared)
    return same_birth and any(
        same_person_name(applicant.name, name) for name in (party.name, *party.other_names)
    )
