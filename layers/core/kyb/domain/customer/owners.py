"""Who holds each company of a chain, and whether that has changed since it was accepted."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from kyb.domain.identity.legal_forms import words
from kyb.domain.identity.people import birth_dates_fit
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.party import Party
from kyb.domain.run.result import Result
from kyb.domain.value import Value

_ENDS_WITH_NO_HOLDER = ("no_owner", "listed", "state")


class Holder(Value):
    name: str
    number: str | None = None
    birth_date: str | None = None
    share: str

    def is_same(self, other: "Holder") -> bool:
        if self.number and other.number:
            return self.number == other.number
        same_birth = birth_dates_fit(self.birth_date, other.birth_date)
        return same_birth and sorted(words(self.name)) == sorted(words(other.name))


class Holders(Value):
    """Who holds one company of the chain, by a register that answered or by the declaration."""

    company: str
    basis: Literal["register", "declared"]
    holders: tuple[Holder, ...]


def holders(result: Result) -> dict[str, Holders]:
    """By a key that is stable between runs. A company whose register was silent is left out."""
    ownership = result.ownership
    parties = {party.id: party for party in ownership.parties}
    silent = {gap.party for gap in ownership.gaps if gap.cause == "outage"}
    found: dict[tuple[str, str], dict[str, list[str]]] = {
        (end.party, "register"): {} for end in ownership.ends if end.cause in _ENDS_WITH_NO_HOLDER
    }
    if result.request.people and SUBJECT not in silent:
        # A declaration that names no owner drops those that the last one named.
        found[SUBJECT, "declared"] = {}
    for holding in ownership.holdings:
        if not (holding.restated or holding.owned in silent):
            basis = "register" if holding.basis == "register" else "declared"
            ends = [f"{float(end):g}" for end in (holding.min_pct, holding.max_pct) if end is not None]
            share = f"{'-'.join(dict.fromkeys(ends))}%" if ends else "control"
            found.setdefault((holding.owned, basis), {}).setdefault(holding.owner, []).append(share)
    return {
        f"{basis} {_company_key(parties[owned])}": Holders(
            company=parties[owned].name,
            basis="register" if basis == "register" else "declared",
            holders=tuple(_holder(parties[owner], shares) for owner, shares in owners.items()),
        )
        for (owned, basis), owners in found.items()
    }


def owner_changes(
    before: Mapping[str, Holders], after: Mapping[str, Holders], *, had_gap: bool, took_its_word: bool
) -> list[str]:
    """In words. A company that one side knows nothing about is no change, unless it fills a gap.

    The first owners to be declared replace nobody, unless a person `took_its_word` that there were none.
    """
    changes: list[str] = []
    for key, now in after.items():
        if key in before and (before[key].holders or now.basis == "register" or took_its_word):
            registered = (
                after.get(key.replace("declared", "register", 1)) if now.basis == "declared" else None
            )
            changes += _changes(before[key], now, registered.holders if registered else ())
        elif had_gap and now.basis == "register":
            changes += _changes(now.model_copy(update={"holders": ()}), now)
    return sorted(changes)


def _changes(before: Holders, after: Holders, registered: Sequence[Holder] = ()) -> Iterator[str]:
    """A declared holder whom a register now names is among the `registered` instead, and has not left."""
    of = f"of {after.company}" if after.basis == "register" else f"of {after.company}, as declared"
    for holder in after.holders:
        shares = {earlier.share for earlier in before.holders if earlier.is_same(holder)}
        if not shares:
            yield f"{holder.name} has come to hold {holder.share} {of}"
        elif holder.share not in shares:
            yield f"{holder.name} has gone from {min(shares)} to {holder.share} {of}"
    for earlier in before.holders:
        if not any(earlier.is_same(holder) for holder in (*after.holders, *registered)):
            yield f"{earlier.name} no longer holds {earlier.share} {of}"


def _company_key(party: Party) -> str:
    return SUBJECT if party.id == SUBJECT else party.number or " ".join(words(party.name))


def _holder(party: Party, shares: list[str]) -> Holder:
    share = ", ".join(sorted(set(shares) - {"control"})) or "control"
    return Holder(name=party.name, number=party.number, birth_date=party.birth_date, share=share)
