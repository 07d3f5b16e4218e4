"""What the codes of the register of people with significant control mean."""

from typing import Any, Literal, TypeVar

from kyb.domain.run.party import Interest, OwnerStatement
from kyb.sources.companies_house.fields import is_true
from kyb.sources.fields import Row, as_rows
from kyb.sources.source import Reply

T = TypeVar("T")

# A nature of control is a right, then a band, then how it is held. Each table is searched in order.
_RIGHTS: dict[str, dict[str, Any]] = {
    "ownership-of-shares": {"interest": "shares"},
    "right-to-share-surplus-assets": {"interest": "shares"},
    "voting-rights": {"interest": "votes"},
    "right-to-appoint-and-remove": {"interest": "control", "control": "board"},
    "significant-influence-or-control": {"interest": "control", "control": "influence"},
    # A right that is not known, or not stated, is still a reason to be on the register.
    "": {"interest": "control"},
}
_BANDS: dict[str, dict[str, Any]] = {
    "25-to-50": {"min_pct": 25, "max_pct": 50, "min_exclusive": True},
    "50-to-75": {"min_pct": 50, "max_pct": 75, "min_exclusive": True, "max_exclusive": True},
    "75-to-100": {"min_pct": 75, "max_pct": 100},
    "more-than-25": {"min_pct": 25, "max_pct": 100, "min_exclusive": True},
    "": {},
}
_VEHICLES: dict[str, dict[str, Any]] = {
    "-trust": {"via": "trust"},
    "-firm": {"via": "firm"},
    "-nominee": {"via": "nominee"},
    "": {},
}

_STATEMENTS: dict[str, Literal["no_owner", "unidentified", "non_compliance", "other"]] = {
    "no-individual-or-entity": "no_owner",
    "no-beneficial-owner-identified": "no_owner",
    "contacted-but-no-response": "non_compliance",
    "failed-to-confirm": "non_compliance",
    "restrictions-notice": "non_compliance",
    "all-beneficial-owners-identified": "other",
    "has-become-or-ceased": "other",
    "relevant-period": "other",
    # The rest say that an owner is unidentified or unconfirmed. A new code is taken as cautiously.
    "": "unidentified",
}
# An exemption on any other ground would not show that the owners are disclosed elsewhere.
_LISTINGS = ("market", "disclosure-transparency-rules")


def has_ceased(row: Row) -> bool:
    """Older replies have only the date, and a protected person's row only the flag."""
    return bool(row.get("ceased_on")) or is_true(row.get("ceased"))


def read_interests(natures: list[str]) -> tuple[Interest, ...]:
    interests = (
        Interest(**_meaning(_RIGHTS, nature), **_meaning(_BANDS, nature), **_meaning(_VEHICLES, nature))
        for nature in natures or [""]
    )
    return tuple(dict.fromkeys(interests))


def read_statement(row: Row) -> OwnerStatement | None:
    if has_ceased(row):
        return None
    code = row["statement"]
    # The misspelling is the register's.
    return OwnerStatement(kind=_meaning(_STATEMENTS, code), text=_words(code.replace("signfi", "signifi")))


def read_exemption(reply: Reply) -> str | None:
    for exemption in reply.json()["exemptions"].values():
        kind = exemption["exemption_type"]
        is_current = any(not period.get("exempt_to") for period in as_rows(exemption["items"]))
        if is_current and any(sign in kind for sign in _LISTINGS):
            return _words(kind)
    return None


def _meaning(table: dict[str, T], code: str) -> T:
    meaning, *_ = (meaning for part, meaning in table.items() if part in code)
    return meaning


def _words(code: str) -> str:
    return " ".join(word.upper() if word in ("psc", "uk", "eu") else word for word in code.split("-"))
