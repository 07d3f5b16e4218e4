"""What the customer declared, set beside what the registers say."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from kyb.domain.ownership import End, Gap, Holding, holders_by_company
from kyb.domain.party import Party, party_id
from kyb.domain.report import Reason
from kyb.domain.request import DeclaredParty, Request
from kyb.ownership.chains import WHOLE, ZERO
from kyb.ownership.gaps import gap
from kyb.ownership.graph import adjacency, reachable
from kyb.ownership.stakes import read

# Registers of beneficial owners leave out holders of this much or less.
_UNREGISTERED_PCT = 25
# People round their shares, so a declared figure may miss a computed or exact one by this much.
_ROUNDING_PCT = Decimal("0.5")


def declared_parties(request: Request) -> list[tuple[DeclaredParty, Party]]:
    """Each company before its owners. Entries with the same details are one party, with one id."""
    owners = adjacency(((it.owns or request.name).casefold(), it.name.casefold()) for it in request.people)
    order = reachable(owners, [request.name.casefold(), *owners])[::-1]
    entries = sorted(request.people, key=lambda it: -order.index((it.owns or request.name).casefold()))
    return [(entry, _party(entry)) for entry in entries]


def _party(entry: DeclaredParty) -> Party:
    own_id = party_id("declared", entry.kind, entry.name.casefold(), entry.birth_date, entry.number)
    return Party(id=own_id, **entry.model_dump(include=set(Party.model_fields)))


def declared_holding(entry: DeclaredParty, party: str, company: str, *, restated: bool) -> Holding | None:
    if not ("owner" in entry.roles or entry.pct or (entry.owns and not entry.roles)):
        return None
    return Holding(
        owner=party,
        owned=company,
        interest="shares",
        basis="declared",
        min_pct=entry.pct,
        max_pct=entry.pct,
        restated=restated,
    )


def settle(
    holdings: list[Holding], found: list[Gap | End], names: Mapping[str, str]
) -> tuple[list[Holding], list[Gap | End], list[Reason]]:
    """Lets declarations stand in where there is no register, and reports where they differ from one."""
    filed = [holding for holding in holdings if holding.basis == "register"]
    settled, found = list(filed), list(found)
    differences: list[str] = []
    for company in dict.fromkeys(holding.owned for holding in holdings if holding.basis == "declared"):
        declared = [it for it in holdings if it.basis == "declared" and it.owned == company]
        unread = [it for it in found if it.party == company and it.cause in ("not_covered", "not_found")]
        if unread:
            found = [stop for stop in found if stop not in unread] + _in_place_of_register(company, declared)
        else:
            register = _Register(company, filed, found, names)
            differences += register.differences(declared)
            declared = [register.place(holding) for holding in declared]
        if sum(it.min_pct or ZERO for it in declared if _is_new(it)) > WHOLE + _ROUNDING_PCT:
            differences.append(f"The declared shares of {names[company]} come to more than 100%.")
        settled += declared
    return settled, found, [Reason(code="ownership_discrepancy", message=text) for text in differences]


def _is_new(declared: Holding) -> bool:
    return not declared.restated and declared.directness == "direct"


def _in_place_of_register(company: str, declared: list[Holding]) -> list[Gap | End]:
    end = End(
        party=company, cause="declared", reason="Its owners are known only from the customer's declaration."
    )
    rest = WHOLE - sum(holding.max_pct or WHOLE for holding in declared)
    if rest < _UNREGISTERED_PCT:
        return [end]
    return [end, gap(company, "no_data", f"The declaration leaves {float(rest):g}% of it unexplained.")]


class _Register:
    """What is on record above one company."""

    def __init__(
        self, company: str, filed: list[Holding], found: list[Gap | End], names: Mapping[str, str]
    ) -> None:
        self._company, self._filed, self._names = company, filed, names
        self._readings = read(filed)
        self._holders = holders_by_company(filed)
        above = set(reachable(self._holders, [company]))
        self._unseen = {it.party for it in found if it.cause != "no_owner"} & above

    def place(self, declared: Holding) -> Holding:
        """An owner whom the register does not name may stand behind a holder that could not be traced."""
        behind = self._unseen - {self._company} and (declared.min_pct or WHOLE) > _UNREGISTERED_PCT
        return declared.model_copy(update={"directness": "indirect"}) if behind else declared

    def differences(self, declared: list[Holding]) -> Iterator[str]:
        company = self._names[self._company]
        for holding in declared:
            owner, pct = self._names[holding.owner], holding.min_pct
            if holding.restated and pct and not self._allows(holding.owner, pct):
                yield f"{owner} is declared with {float(pct):g}% of {company}; the register differs."
            elif not holding.restated and not self._unseen and (pct or WHOLE) > _UNREGISTERED_PCT:
                yield f"{owner} is declared as an owner of {company}, but is not on the register."
        named = {holding.owner for holding in declared}
        for holder in dict.fromkeys(self._holders.get(self._company, ())):
            branch = set(reachable(self._holders, [holder]))
            if branch.isdisjoint(named | self._unseen) and self._must_be_declared(holder):
                yield f"{self._names[holder]} is a registered owner of {company}, but was not declared."

    def _own(self, owner: str) -> list[Holding]:
        return [it for it in self._filed if (it.owner, it.owned) == (owner, self._company)]

    def _must_be_declared(self, holder: str) -> bool:
        return any((holding.max_pct or WHOLE) > _UNREGISTERED_PCT for holding in self._own(holder))

    def _allows(self, owner: str, pct: Decimal) -> bool:
        """Whether the share fits the owner's own entry, or else all of the owner's chains together."""
        ranges = [
            (it.min_pct or ZERO, it.max_pct or WHOLE) for it in self._own(owner) if it.interest == "shares"
        ]
        least, most = (it.interests_in(self._company)[0].get(owner, ZERO) for it in self._readings)
        ranges.append((least, most or WHOLE))
        return any(low - _ROUNDING_PCT <= pct <= high + _ROUNDING_PCT for low, high in ranges)
