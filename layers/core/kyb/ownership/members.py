"""A partnership's members share in it, though its register files them as officers."""

from kyb.domain.identity.people import is_personal
from kyb.domain.run.company import Officers
from kyb.domain.run.party import Interest, Owner, Owners, Party
from kyb.ownership.roster import compatible

_MOST_WHO_MAY_ALL_QUALIFY = 4
_NEARLY_ALL_PCT = 75


def members_as_owners(officers: Officers, register: Owners | None) -> list[Owner]:
    """Those who may hold a share that matters, and whom the register of owners does not account for."""
    owners = register.owners if register else ()
    if sum(map(_least_pct, owners)) >= _NEARLY_ALL_PCT:
        return []
    members = [officer for officer in officers.officers if officer.capacity == "member"]
    # Elsewhere a person's share is small, or the register would name it. They are screened as officers.
    people_count = not owners and len(members) <= _MOST_WHO_MAY_ALL_QUALIFY
    return [
        Owner(party=Party(**dict(member)), interests=(Interest(interest="shares"),))
        for member in members
        if (people_count or member.kind == "company" or not is_personal(member.name))
        and not any(compatible(owner.party, member) for owner in owners)
    ]


def _least_pct(owner: Owner) -> float:
    return float(max((it.min_pct or 0 for it in owner.interests if it.interest == "shares"), default=0))
