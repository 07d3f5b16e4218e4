"""Holdings as the registers that list a company's members state them."""

import re
from collections.abc import Sequence
from decimal import Decimal

from kyb.domain.run.party import Interest, Owner, OwnerStatement, Party

WHOLE = Decimal(100)
_ROUNDING_PCT = 1
ONLY_A_SOLE_SHAREHOLDER = "It names the shareholders of a joint-stock company only when there is just one."
NO_SHAREHOLDERS = "It names partners, and not the shareholders of a joint-stock company."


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


def unaccounted(owners: Sequence[Owner], tolerated_pct: int = _ROUNDING_PCT) -> tuple[OwnerStatement, ...]:
    """A list of members whose shares do not come to the whole has left someone out."""
    stakes = [stake for owner in owners for stake in owner.interests if stake.interest == "shares"]
    total = sum(stake.max_pct or WHOLE for stake in stakes)
    if not stakes or total >= WHOLE - tolerated_pct:
        return ()
    return (unidentified(f"its known owners' shares come to only {float(total):.4g}%"),)


def why_none(owners: Sequence[Owner], text: str) -> tuple[OwnerStatement, ...]:
    """Says what the register does not publish, so that an empty list is not read as having no owner."""
    return () if owners else (OwnerStatement(kind="other", text=text),)


def unidentified(text: str) -> OwnerStatement:
    return OwnerStatement(kind="unidentified", text=text)
