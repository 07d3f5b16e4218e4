"""The interests of one BODS relationship, as holdings."""

import re
from decimal import Decimal
from typing import Any

from kyb.domain.run.kinds import Kind
from kyb.domain.run.ownership import Holding, role_holding
from kyb.domain.value import now
from kyb.ownership.bods_file import BodsInterest, Relationship

ROLES = {
    "settlor": "settlor",
    "trustee": "trustee",
    "protector": "protector",
    "beneficiaryOfLegalArrangement": "beneficiary",
    "nominee": "nominee",
    "nominator": "nominator",
}
# How published data words GLEIF's relationships, in an interest's details.
PARENTS = {
    "IS_DIRECTLY_CONSOLIDATED_BY": "direct_parent",
    "IS_ULTIMATELY_CONSOLIDATED_BY": "ultimate_parent",
}
_OFFICES = ("seniorManagingOfficial", "boardMember", "boardChair")
_SHARES = ("shareholding", "unknownInterest", "unpublishedInterest")
_ECONOMIC_RIGHTS = ("rightsToProfitOrIncome", "rightsToSurplusAssetsOnDissolution")


def current_interests(relationship: Relationship) -> list[BodsInterest]:
    """A relationship that states no interest is one of unknown size."""
    return [it for it in relationship.interests or [BodsInterest()] if not it.end_date or it.end_date > now()]


def as_holdings(owner: str, owned: str, interests: list[BodsInterest], its_kind: Kind) -> list[Holding]:
    """An office is a holding only where the kind makes it one, as a foundation does.

    A right to profit or assets stands in for shares where it is the larger.
    """
    owning = its_kind.owning_roles
    roles = [role for role in map(_role, interests) if role in owning]
    interests = [it for it in interests if _role(it) not in owning]
    shares = [it for it in interests if it.type in _SHARES]
    others = [it for it in interests if it.type not in (*_SHARES, *_ECONOMIC_RIGHTS, *_OFFICES)]
    rights = [[it] for it in interests if it.type in _ECONOMIC_RIGHTS]
    equity = max([shares, *rights], key=lambda group: (sum(it.share.low or 0 for it in group), bool(group)))
    return [
        Holding(owner=owner, owned=owned, via=_via(interest), **_kind(interest))
        for interest in equity + others
    ] + [role_holding(owner, owned, role) for role in dict.fromkeys(roles)]


def _role(interest: BodsInterest) -> str:
    """The standard has no type for a founder or a general partner, so the details say it."""
    if interest.type in ("boardMember", "boardChair"):
        return "director"
    is_control = interest.type in ("otherInfluenceOrControl", "appointmentOfBoard")
    return interest.details.lower().replace(" ", "_") if is_control else ""


def _via(interest: BodsInterest) -> Any:
    # Published PSC data keeps the register's codes in the details.
    code = re.search(r"-as-(?:control-over-)?(trust|firm|nominee)", interest.details)
    return code[1] if code else None


def _kind(interest: BodsInterest) -> dict[str, Any]:
    if interest.type in (*_SHARES, *_ECONOMIC_RIGHTS):
        return {"interest": "shares", **_interval(interest)}
    if interest.type == "votingRights":
        return {"interest": "votes", **_interval(interest)}
    if interest.type == "appointmentOfBoard":
        return {"interest": "control", "control": "board"}
    control = next((kind for code, kind in PARENTS.items() if code in interest.details), "influence")
    return {"interest": "control", "control": control, "role": ROLES.get(interest.type)}


def _interval(interest: BodsInterest) -> dict[str, Any]:
    share, stated = interest.share, interest.direct_or_indirect
    if share.low is None and share.high is None:
        return {"directness": "indirect" if stated == "indirect" else "direct"}
    low, high = share.low or Decimal(0), Decimal(100) if share.high is None else share.high
    # Published PSC data writes every band as closed; the register's code says which ends are open.
    psc_band = f"{low:.0f}-to-{high:.0f}-percent" in interest.details
    return {
        "min_pct": low,
        "max_pct": high,
        "min_exclusive": low < high and (share.exclusive_minimum is not None or (psc_band and low < 75)),
        "max_exclusive": low < high and (share.exclusive_maximum is not None or (psc_band and high == 75)),
        "directness": stated if stated != "unknown" else "either" if low < high else "direct",
    }
