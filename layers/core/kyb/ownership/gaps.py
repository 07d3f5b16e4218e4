"""Gaps, each with what to ask the customer for."""

from kyb.domain.run.ownership import End, Gap, GapCause, Holding, holders_by_company
from kyb.ownership.graph import reachable

UNTRACED = ("not_covered", "not_found", "no_data")
"""The causes which say only that nothing is on record."""

_ASK_FOR: dict[GapCause, str | None] = {
    "not_covered": "its shareholder register and a signed ownership chart down to natural persons",
    "not_found": "its shareholder register and a signed ownership chart down to natural persons",
    "no_data": "its shareholder register",
    "outage": None,
    "undisclosed": "the identity of the undisclosed owner, with evidence",
    "arrangement": "the trust deed, partnership or nominee agreement, naming every party to it",
    "unconfirmed": "a register extract that shows its name, number and shareholders",
    "dissolved": "evidence of who holds its shares and rights now",
    "bound": "a signed ownership chart down to natural persons",
    "loop": "an ownership chart that shows who stands outside the circle",
}


def gap(party: str, cause: GapCause, reason: str) -> Gap:
    return Gap(party=party, cause=cause, reason=reason, ask_for=_ASK_FOR[cause], retryable=cause == "outage")


def that_matter(found: list[Gap | End], holdings: list[Holding], subject: str) -> list[Gap | End]:
    """Above an accounting parent no owner is owed: the gap, if there is one, is at the company below it."""
    owners = set(reachable(holders_by_company(holdings), [subject]))
    return [stop for stop in dict.fromkeys(found) if stop.party in owners or stop.cause == "outage"]


def held_for_others(party: str, via: str) -> Gap:
    return gap(party, "arrangement", f"Holds through a {via} arrangement, whose parties are not on record.")
