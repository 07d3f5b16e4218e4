"""How risky a customer is to have, whatever one run's verdict. Each factor adds the policy's points."""

import re
from collections.abc import Iterable, Iterator
from typing import get_args

from kyb.domain.identity.country import country_of
from kyb.domain.run.monitoring_policy import RatingLevel, RatingRules
from kyb.domain.run.ownership import Ownership, holders_by_company
from kyb.domain.run.result import Result
from kyb.domain.value import Value


class Factor(Value):
    code: str
    message: str
    points: int = 0


class Rating(Value):
    level: RatingLevel = "low"
    factors: tuple[Factor, ...] = ()
    """The heaviest first."""
    set_by: str | None = None
    """The person who set the level, if the factors did not."""
    reason: str | None = None


def rate(result: Result, rules: RatingRules) -> Rating:
    """What this one run shows. A factor counts once, however often it applies."""
    found = (*_of_reasons(result, rules), *_of_company(result, rules), *_of_owners(result, rules))
    counted: dict[str, Factor] = {}
    for factor in found:
        if factor.points:
            counted.setdefault(factor.code, factor)
    factors = _heaviest_first(counted.values())
    return Rating(level=rules.level(sum(factor.points for factor in factors)), factors=factors)


def after_run(standing: Rating, seen: Rating) -> Rating:
    """A rating rises by itself, and never falls. A person's choice holds until a factor comes that is new."""
    known = {factor.code for factor in standing.factors}
    has_new_factor = any(factor.code not in known for factor in seen.factors)
    if is_above(seen.level, standing.level) and (has_new_factor or standing.set_by is None):
        return seen
    if seen.level == standing.level and standing.set_by is None:
        return seen
    # The factors that a thinner run no longer shows still explain the level.
    factors = {factor.code: factor for factor in (*standing.factors, *seen.factors)}
    return standing.model_copy(update={"factors": _heaviest_first(factors.values())})


def is_above(level: RatingLevel, other: RatingLevel) -> bool:
    levels = get_args(RatingLevel)
    return levels.index(level) > levels.index(other)


def _heaviest_first(factors: Iterable[Factor]) -> tuple[Factor, ...]:
    return tuple(sorted(factors, key=lambda factor: -factor.points))


def _of_reasons(result: Result, rules: RatingRules) -> Iterator[Factor]:
    for reason in result.assessment.reasons:
        yield Factor(code=reason.code, message=reason.message, points=rules.reasons.get(reason.code, 0))


def _of_company(result: Result, rules: RatingRules) -> Iterator[Factor]:
    company = result.company
    if company is None:
        return
    born = company.incorporated_on
    if born and (result.created_at.date() - born).days < rules.young_days:
        message = f"The company was formed as recently as {born}."
        yield Factor(code="young_company", message=message, points=rules.factors.young_company)
    for name, risky in rules.industries.items():
        for industry in company.industries:
            if re.sub(r"\D", "", industry.code).startswith(getattr(risky, industry.scheme)):
                message = f"Its activity code {industry.code} stands for {name.replace('_', ' ')}."
                yield Factor(code=f"industry_{name}", message=message, points=risky.points)


def _of_owners(result: Result, rules: RatingRules) -> Iterator[Factor]:
    ownership, points = result.ownership, rules.factors
    names = ownership.names()
    owners = {holding.owner for holding in ownership.holdings}
    home = country_of((result.company or result.request).country)
    for party in ownership.parties:
        place = party.residence or party.country or party.address_country
        if party.id in owners and place and country_of(place) != home:
            yield Factor(
                code="owner_abroad", message=f"{party.name} is in {place}.", points=points.owner_abroad
            )
    if (layers := _layers(ownership)) >= rules.many_layers:
        message = f"Its ownership runs through {layers} layers."
        yield Factor(code="many_layers", message=message, points=points.many_layers)
    arranged = [holding.owner for holding in ownership.holdings if holding.via in ("trust", "nominee")]
    for owner in (*arranged, *(gap.party for gap in ownership.gaps if gap.cause == "arrangement")):
        message = f"A trust or a nominee stands at {names.get(owner, 'an owner')}."
        yield Factor(code="nominee_or_trust", message=message, points=points.nominee_or_trust)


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
