"""Lets a declaration stand in where a register is silent, and reports where it differs from one."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from kyb.domain.run.ownership import End, Gap, Holding, holders_by_company
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason, about
from kyb.ownership.chains import WHOLE, ZERO
from kyb.ownership.claims import Claim
from kyb.ownership.declarations import Declaration
from kyb.ownership.gaps import gap
from kyb.ownership.graph import reachable
from kyb.ownership.stakes import read

# Registers of beneficial owners leave out holders of this much or less.
_UNREGISTERED_PCT = 25
# People round their shares, so a declared figure may miss a computed or exact one by this much.
_ROUNDING_PCT = Decimal("0.5")
_NO_REGISTER = ("not_covered", "not_found")
# No document mends an outage, or a chain that runs through a company that has ceased to exist.
_BEYOND_VERIFYING = ("outage", "dissolved")
_HIDES_SOMEONE = ("undisclosed", "arrangement")


@dataclass
class Settled:
    holdings: list[Holding]
    stops: list[Gap | End]
    reasons: list[Reason]


def settle(
    holdings: list[Holding],
    stops: list[Gap | End],
    names: Mapping[str, str],
    masked: Collection[str],
    declaration: Declaration,
) -> Settled:
    """A `masked` owner's name is not known, but it is known to be none of those declared."""
    filed = [holding for holding in holdings if holding.basis == "register"]
    stated = [holding for holding in holdings if holding.basis != "register"]
    of_bodies = [holding for holding in stated if holding.owner in declaration.claims]
    settled = Settled(list(filed), list(stops), [])
    for company, claim in declaration.claims.items():
        shares = [holding for holding in stated if holding.owned == company and not holding.role]
        roles = [holding for holding in stated if holding.owned == company and holding.role]
        if not (shares or roles or claim.ends):
            continue
        unread = [stop for stop in stops if stop.party == company and stop.cause in _NO_REGISTER]
        register = _Register(company, filed, [stop for stop in stops if stop.party not in masked], names)
        differences = [] if unread else list(register.differences(shares, declaration.parties, claim))
        settled.reasons += differences
        settled.holdings += [*(shares if unread else map(register.place, shares)), *roles]
        if register.total_pct(_counted_once(shares, claim)) > WHOLE + _ROUNDING_PCT:
            message = f"The declared shares of {names[company]} come to more than 100%."
            settled.reasons.append(
                Reason(code=Code.ownership_inconsistent, about=f"{company} declared", message=message)
            )
        if not declaration.verification:
            _stand_in(settled, unread, shares, claim)
        elif not differences:
            behind = register.behind(shares) if shares else {company}
            named = {company, *(holding.owner for holding in stated)}
            covered = {it for it in behind if it in named or declaration.verification.reaches(names[it])}
            gaps = [it for it in settled.stops if isinstance(it, Gap) and it.party in covered]
            is_bare = not (shares or roles)
            mended = [it for it in gaps if _is_mended(it, claim, of_bodies, is_bare=is_bare)]
            _stand_in(settled, mended, shares, claim)
    settled.stops += dict.fromkeys(declaration.gaps)
    return settled


def _is_mended(found: Gap, claim: Claim, of_bodies: list[Holding], *, is_bare: bool) -> bool:
    if found.cause in _BEYOND_VERIFYING:
        return False
    # A cause that names nobody cannot stand for someone who is known to exist.
    if is_bare:
        return found.cause not in _HIDES_SOMEONE
    own = [holding for holding in of_bodies if holding.owner == found.party]
    if found.party == claim.party or not own:
        return True
    # A declared organisation needs owners of its own, though a role does say for whom it holds.
    return found.cause == "arrangement" and any(holding.role for holding in own)


def _stand_in(settled: Settled, gaps: Collection[Gap | End], shares: list[Holding], claim: Claim) -> None:
    if not gaps:
        return
    settled.stops = [stop for stop in settled.stops if stop not in gaps]
    for party in dict.fromkeys(stop.party for stop in gaps):
        looked_through = Claim(party, None, None, claim.is_verified)
        settled.stops.append((claim if party == claim.party else looked_through).end())
    if unnamed := claim.unnamed():
        settled.stops.append(unnamed)
    rest = _unexplained_pct(_counted_once(shares, claim))
    if claim.kind.has_shares and not claim.ends and rest >= _UNREGISTERED_PCT:
        reason = f"The declaration leaves {float(rest):g}% of it unexplained."
        settled.stops.append(gap(claim.party, "no_data", reason))


def _counted_once(shares: list[Holding], claim: Claim) -> list[Holding]:
    """Of those who hold together, only the one with the most."""
    smallest_first = sorted(shares, key=lambda holding: holding.max_pct or ZERO)
    return list({claim.joint_holdings.get(it.owner, it): it for it in smallest_first}.values())


def _unexplained_pct(declared: list[Holding]) -> Decimal:
    return WHOLE - sum(holding.max_pct or WHOLE for holding in declared)


class _Register:
    """What is on record above one company."""

    def __init__(
        self, company: str, filed: list[Holding], stops: list[Gap | End], names: Mapping[str, str]
    ) -> None:
        self._company, self._filed, self._names = company, filed, names
        self._readings = read(filed)
        self._holders = holders_by_company(filed)
        self._above = set(reachable(self._holders, [company]))
        self._unseen = {stop.party for stop in stops if stop.cause != "no_owner"} & self._above
        self._untraced = {stop.party for stop in stops if isinstance(stop, Gap)} & self._above

    def place(self, declared: Holding) -> Holding:
        """An owner whom the register does not name may stand behind a holder that could not be traced."""
        behind = self._unseen - {self._company} and (declared.min_pct or WHOLE) > _UNREGISTERED_PCT
        agrees = declared.restated and self._allows(declared)
        directness = "indirect" if behind else declared.directness
        return declared.model_copy(update={"directness": directness, "corroborated": agrees})

    def behind(self, declared: list[Holding]) -> set[str]:
        """The parties that a declaration looks through. A company that it names needs owners of its own."""
        named = [holding.owner for holding in declared if not self._holds_for_others(holding.owner)]
        return (self._above - set(reachable(self._holders, named))) | {self._company}

    def total_pct(self, declared: list[Holding]) -> Decimal:
        """An owner who is declared beside the company through which they hold is not counted again."""
        shares = {(holding.owner, holding.min_pct) for holding in declared}
        through = {party for owner, _ in shares for party in reachable(self._holders, [owner])[1:]}
        least = self._readings.least.interests_in(self._company)[0]
        return sum((pct or least.get(owner, ZERO) for owner, pct in shares if owner not in through), ZERO)

    def differences(self, declared: list[Holding], named: set[str], claim: Claim) -> Iterator[Reason]:
        def discrepancy(message: str, *facts: object) -> Reason:
            return Reason(
                code=Code.ownership_discrepancy, about=about(self._company, *facts), message=message
            )

        company = self._names[self._company]
        for holding in declared:
            owner, pct = self._names[holding.owner], holding.min_pct
            if holding.restated and pct and not self._allows(holding):
                message = f"{owner} is declared with {float(pct):g}% of {company}; the register differs."
                yield discrepancy(message, holding.owner, float(pct))
            elif not holding.restated and not self._unseen and (pct or WHOLE) > _UNREGISTERED_PCT:
                message = f"{owner} is declared as an owner of {company}, but is not on the register."
                yield discrepancy(message, holding.owner, "unregistered")
        if declared:
            named = {holding.owner for holding in declared}
        elif claim.stated not in ("dispersed", "no_owners"):
            return
        for holder in dict.fromkeys(self._holders.get(self._company, ())):
            branch = set(reachable(self._holders, [holder]))
            if branch.isdisjoint(named | (self._unseen if declared else set())) and self._must_be_declared(
                holder, declared
            ):
                message = f"{self._names[holder]} is a registered owner of {company}, but was not declared."
                yield discrepancy(message, holder, "undeclared")

    def _own(self, owner: str) -> list[Holding]:
        return [it for it in self._filed if (it.owner, it.owned) == (owner, self._company)]

    def _holds_for_others(self, owner: str) -> bool:
        return any(holding.via for holding in self._own(owner)) and owner not in self._holders

    def _must_be_declared(self, holder: str, declared: list[Holding]) -> bool:
        def most_pct(holding: Holding) -> Decimal:
            # A partner whose share is not on record can hold only what the declared shares leave.
            is_partner = holding.interest == "shares" and all(it.max_pct for it in declared)
            return holding.max_pct or (_unexplained_pct(declared) if is_partner else WHOLE)

        return any(most_pct(holding) > _UNREGISTERED_PCT for holding in self._own(holder))

    def _allows(self, declared: Holding) -> bool:
        """Whether the share fits the owner's own entry, or else all of the owner's chains together."""
        owner, pct = declared.owner, declared.min_pct
        if pct is None:
            return True
        ranges = [
            (holding.min_pct or ZERO, holding.max_pct or WHOLE)
            for holding in self._own(owner)
            if holding.interest == "shares"
        ]
        least, most = (reading.interests_in(self._company)[0] for reading in self._readings)
        # The owner may also be behind any holder that could not be traced.
        hidden = sum(most.get(party, ZERO) for party in self._untraced - {owner, self._company})
        ranges.append((least.get(owner, ZERO), (most.get(owner) or WHOLE) + hidden))
        return any(low - _ROUNDING_PCT <= pct <= high + _ROUNDING_PCT for low, high in ranges)
