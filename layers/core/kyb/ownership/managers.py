"""The senior managers who stand in when nobody qualifies, and the steps that were taken before they did."""

from collections.abc import Iterator

from kyb.domain.identity.people import is_personal
from kyb.domain.run.ownership import Ownership, SeniorManager, holders_by_company
from kyb.ownership.walk import Walk


def with_senior_managers(ownership: Ownership, walk: Walk) -> Ownership:
    if not ownership.senior_manager_fallback:
        return ownership
    on_register = [
        SeniorManager(party=officer.id, name=officer.name, role=officer.role)
        for officer in walk.officers
        if officer.kind == "person" and is_personal(officer.name) and officer.capacity != "auxiliary"
    ]
    managers: dict[str, SeniorManager] = {}
    for manager in (*on_register, *walk.declared_managers):
        managers.setdefault(manager.party, manager)
    found = {"senior_managers": tuple(managers.values()), "steps_taken": tuple(_steps(ownership, walk))}
    return ownership.model_copy(update=found)


def _steps(ownership: Ownership, walk: Walk) -> Iterator[str]:
    names = ownership.names()
    if not walk.source_url:
        yield "No register of its owners could be read."
    for basis, source in (("register", "The register"), ("verified", "The verified declaration")):
        holdings = [holding for holding in ownership.holdings if holding.basis == basis]
        for company, holders in holders_by_company(holdings).items():
            listed = ", ".join(dict.fromkeys(names[holder] for holder in holders))
            yield f"{source} names these holders of {names[company]}: {listed}."
    for end in ownership.ends:
        yield f"{names[end.party]}: {end.reason.rstrip('.')}."
    if verified := ownership.verification:
        who = verified.by_name or verified.by
        yield f"{who} compared the declaration with document {verified.document_id} on {verified.at.date()}."
    yield f"Nobody holds {ownership.threshold_pct:g}% or more, or controls it by other known means."
