"""Officers who are also owners or declared people. One person has one id, and so one hit to clear."""

from collections.abc import Sequence

from kyb.domain.run.party import Officer, Party
from kyb.domain.run.request import DeclaredParty
from kyb.ownership.roster import Roster, compatible, identified, is_declared_as

_OFFICES = {"director", "applicant", "senior_manager", "trustee", "general_partner"}


def as_on_register(entry: DeclaredParty, mention: Party, officers: Sequence[Officer]) -> Party:
    """A declared person with the details of the officer that they are, if they are exactly one."""
    # A mere owner who shares a director's name may be that director's father.
    claims_office = not _OFFICES.isdisjoint(entry.roles) and not entry.owns
    same = {
        officer.birth_date: officer
        for officer in officers
        if (claims_office or identified(officer, mention)) and is_declared_as(officer, mention)
    }
    found = [officer for born, officer in same.items() if born] or list(same.values())
    if mention.kind != "person" or len(found) != 1:
        return mention
    details = found[0].model_dump(exclude={"role"})
    return Party(**details | {"other_names": (*found[0].other_names, mention.name)})


def with_shared_ids(
    officers: Sequence[Officer], roster: Roster, direct_owners: Sequence[str]
) -> tuple[Officer, ...]:
    """Each mention is still screened with its own details, and the gravest hit stands."""
    seated = [it.model_copy(update={"id": roster.find(it) or it.id}) for it in officers]
    at_the_company = [*(it for it in seated if it.birth_date), *(roster.parties[it] for it in direct_owners)]

    def shared_id(officer: Officer) -> str:
        # A secretary is filed with no date of birth, and is often a director or an owner as well.
        if officer.kind != "person" or officer.birth_date:
            return officer.id
        same = {party.id for party in at_the_company if compatible(party, officer)}
        return same.pop() if len(same) == 1 else officer.id

    return tuple(officer.model_copy(update={"id": shared_id(officer)}) for officer in seated)
