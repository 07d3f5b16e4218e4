"""What an import does to the runs that follow it. It accepts what is not known, and nothing that is found."""

from typing import TYPE_CHECKING

from kyb.domain.customer.concerns import Ending
from kyb.domain.customer.imported import COVERED_CAUSES, Import, JudgedHit
from kyb.domain.customer.state import Customer
from kyb.domain.run.reasons import Code, Trait

if TYPE_CHECKING:
    from kyb.domain.customer.run_ended import RunEnded


def honour_import(customer: Customer, imported: Import, run: "RunEnded") -> None:
    """Once the run's reasons have been raised."""
    left_open = {reason.concern_id for reason in run.reasons if imported.left_open(reason)}
    if run.status != "failed":
        imported.open_concerns = ()
    if run.cause == "periodic_review" or customer.status not in ("active", "restricted"):
        imported.approval_stands = False
    if run.cause not in COVERED_CAUSES:
        imported.cleared_hits = ()
        return
    _take_clearances(customer, imported, run)
    _find_true_matches(customer, run)
    by_import = Ending(
        **imported.model_dump(include={"at", "by", "by_name"}),
        entry=run.number,
        reason=f"Imported from {imported.file}.",
    )
    customer.reconsider(by_import)
    # That an aggregator has never had a company says little, unlike its register's word or a disappearance.
    is_merely_unseen = (
        imported.approval_stands and customer.company is None and not run.asked_official_register
    )
    for concern in customer.unresolved:
        is_accepted = (
            is_merely_unseen if concern.code == Code.company_not_found else imported.accepts(concern.kind)
        )
        # What a later request or answer left open is for a person.
        is_covered = run.cause == "import" or concern.opened_in == run.number
        if is_covered and is_accepted and concern.id not in left_open:
            concern.meet("approved", by_import)
    if not any(reason.kind.has(Trait.PASSING) for reason in run.reasons):
        imported.is_read, imported.cleared_hits = True, ()


def _take_clearances(customer: Customer, imported: Import, run: "RunEnded") -> None:
    """Each is given once, so that a withdrawal stands, and a changed entry opens its hit again."""
    for judged in imported.cleared_hits:
        meant = {hit.hit_id for hit in judged.among(run.hits)}
        if given := [clearance for clearance in run.imported_clearances if clearance.hit_id in meant]:
            customer.clearances = (*customer.clearances, *given)
            imported.cleared_hits = tuple(each for each in imported.cleared_hits if each != judged)


def _find_true_matches(customer: Customer, run: "RunEnded") -> None:
    matches = []
    for match in customer.true_matches:
        judged = JudgedHit(list=match.list, entry_id=match.entry_id, party_name=match.party_name)
        hits = () if match.result_hash else judged.among(run.hits)
        found = (match.model_copy(update={"hit_id": it.hit_id, "party_name": it.party_name}) for it in hits)
        matches += list(found) or [match]
    customer.true_matches = tuple(dict.fromkeys(matches))
