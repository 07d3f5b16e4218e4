"""As much of a run as a rating reads. It is the same under any policy, and small enough for a row."""

from collections.abc import Iterator
from datetime import date

from pydantic import JsonValue

from kyb.domain.identity.country import country_of, everyday_name
from kyb.domain.run.activity import ActivityCode, registered_codes
from kyb.domain.run.ownership import Ownership, holders_by_company
from kyb.domain.run.report import Reason
from kyb.domain.run.request import Business
from kyb.domain.run.result import Result
from kyb.domain.value import Value


class Profile(Value):
    checked_on: date
    reasons: tuple[Reason, ...] = ()
    incorporated_on: date | None = None
    codes: tuple[ActivityCode, ...] = ()
    """The register's."""
    business: Business | None = None
    metadata: dict[str, JsonValue] = {}
    layers: int = 0
    owner_abroad: str | None = None
    nominee_or_trust: str | None = None
    """Each is the sentence that tells of the first such owner."""

    @classmethod
    def of(cls, result: Result) -> "Profile":
        home = country_of((result.company or result.request).country)
        return cls(
            checked_on=result.created_at.date(),
            reasons=result.assessment.reasons,
            incorporated_on=result.company.incorporated_on if result.company else None,
            codes=tuple(registered_codes(result.company)),
            business=result.request.business,
            metadata=result.request.metadata,
            layers=_layers(result.ownership),
            owner_abroad=next(_owners_abroad(result.ownership, home), None),
            nominee_or_trust=next(_nominees_and_trusts(result.ownership), None),
        )


def _owners_abroad(ownership: Ownership, home: str) -> Iterator[str]:
    owners = {holding.owner for holding in ownership.holdings}
    for party in ownership.parties:
        place = party.residence or party.country or party.address_country
        if party.id in owners and place and country_of(place) != home:
            yield f"{party.name} is in {everyday_name(place)}."


def _nominees_and_trusts(ownership: Ownership) -> Iterator[str]:
    names = ownership.names()
    small = {end.party for end in ownership.ends if end.cause == "small"}
    arranged = [holding.owner for holding in ownership.holdings if holding.via in ("trust", "nominee")]
    arranged += [
        party.id for party in ownership.parties if party.entity_kind == "trust" and party.id not in small
    ]
    for owner in (*arranged, *(gap.party for gap in ownership.gaps if gap.cause == "arrangement")):
        yield f"A trust or a nominee stands at {names.get(owner, 'an owner')}."


def _layers(ownership: Ownership) -> int:
    """The longest chain of owners, so that a stake beside it hides nothing. A direct owner is one layer."""
    holders = holders_by_company(ownership.holdings)
    filed = {holding.owner for holding in ownership.holdings if holding.basis == "register"}
    stopped = [stop.party for stop in ownership.stops() if stop.party in filed and stop.cause != "no_owner"]
    for holding in ownership.holdings:
        # Such an owner stands behind a holder at which the registers stop.
        if holding.basis != "register" and holding.directness == "indirect" and not holding.restated:
            for party in stopped:
                holders.setdefault(party, []).append(holding.owner)
    above: dict[str, int] = {}

    def layers_above(party: str) -> int:
        if party not in above:
            # Until it is known, a loop that comes back here adds nothing.
            above[party] = -1
            above[party] = max((1 + layers_above(owner) for owner in holders.get(party, ())), default=0)
        return above[party]

    return layers_above(ownership.subject or "")
