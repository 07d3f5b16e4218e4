"""Holdings as the registers that list a company's members state them."""

import re
from collections.abc import Sequence
from decimal import Decimal

from kyb.domain.party import Interest, Owner, OwnerStatement, Party

WHOLE = Decimal(100)
_ROUNDING_PCT = 1


def shares(pct: Decimal | None) -> Interest:
    """Of unknown size, where there is no percentage."""
    return Interest(interest="shares", min_pct=pct, max_pct=pct)


def holder(party: Party, pct: Decimal | None = None) -> Owner:
    return Owner(party=party, interests=(shares(pct),))


def as_percentage(text: str | None) -> Decimal | None:
    """Reads `70%` and `12,5 %`. Anything else is unknown."""
    stated = re.fullmatch(r"(\d{1,3}(?:[.,]\d+)?)\s*%", (text or "").strip())
    pct = Decimal(stated[1].replace(",", ".")) if stated else None
    return pct if pct and pct <= WHOLE else None


def unaccounted(owners: Sequence[Owner]) -> tuple[OwnerStatement, ...]:
    """A list of all the members whose shares do not come to the whole has left someone out."""
    stakes = [it for owner in owners for it in owner.interests if it.interest == "shares"]
    total = sum(stake.max_pct or WHOLE for stake in stakes)
    if not stakes or total >= WHOLE - _ROUNDING_PCT:
        return ()
    return (unidentified(f"its members' shares come to only {float(total):.4g}%"),)


def unidentified(text: str) -> OwnerStatement:
    return OwnerStatement(kind="unidentified", text=text)
