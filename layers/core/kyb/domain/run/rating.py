"""How risky a customer is to have, whatever one run's verdict. Each factor adds the policy's points."""

from collections.abc import Iterable, Iterator
from typing import get_args

from pydantic import JsonValue

from kyb.domain.identity.country import country_of, parse_jurisdiction, within
from kyb.domain.run.activity import risky_activities
from kyb.domain.run.monitoring_policy import OwnFactor, RatingLevel, RatingRules
from kyb.domain.run.ownership import Ownership, holders_by_company
from kyb.domain.run.request import Request
from kyb.domain.run.result import Result
from kyb.domain.value import Value, digest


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
    found = (
        *_of_reasons(result, rules),
        *_of_company(result, rules),
        *_of_request(result.request, rules),
        *_of_owners(result, rules),
    )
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
    born = result.company.incorporated_on if result.company else None
    if born and (result.created_at.date() - born).days < rules.young_days:
        message = f"The company was formed as recently as {born}."
        yield Factor(code="young_company", message=message, points=rules.factors.young_company)
    for activity in risky_activities(result.request.business, result.company, rules):
        yield Factor(code=f"industry_{activity.name}", message=activity.evidence, points=activity.rule.points)


def _of_request(request: Request, rules: RatingRules) -> Iterator[Factor]:
    business = request.business
    high = rules.high_volume.get(business.currency or "") if business else None
    if business and business.monthly_volume and high and business.monthly_volume >= high:
        message = f"It expects {business.monthly_volume:,.0f} {business.currency} a month."
        yield Factor(code="high_volume", message=message, points=rules.factors.high_volume)
    fields = request.model_dump(mode="json", include={"business", "metadata"}) if rules.own_factors else {}
    for own in rules.own_factors:
        for value in _values_at(fields, own.field):
            if _applies(own, value):
                code = f"own_{digest(own.field, own.one_of, own.at_least)[:8]}"
                yield Factor(code=code, message=f"{own.field} is {value}.", points=own.points)


def _values_at(fields: JsonValue, path: str) -> list[JsonValue]:
    for key in path.split("."):
        fields = fields.get(key) if isinstance(fields, dict) else None
    return [value for value in (fields if isinstance(fields, list) else [fields]) if value is not None]


def _applies(own: OwnFactor, value: JsonValue) -> bool:
    if own.at_least is not None:
        try:
            return float(str(value)) >= own.at_least
        except ValueError:
            return False
    wanted = [str(it) for it in own.one_of]
    if own.field == "business.countries":
        return any(within(str(value), parse_jurisdiction(it) or it) for it in wanted)
    return str(value).strip().casefold() in map(str.casefold, wanted)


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
    small = {end.party for end in ownership.ends if end.cause == "small"}
    arranged = [holding.owner for holding in ownership.holdings if holding.via in ("trust", "nominee")]
    arranged += [
        party.id for party in ownership.parties if party.entity_kind == "trust" and party.id not in small
    ]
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
