"""How risky a customer is to have, whatever one run's verdict. Each factor adds the policy's points."""

from collections.abc import Iterable, Iterator
from typing import get_args

from pydantic import JsonValue

from kyb.domain.identity.country import parse_jurisdiction, within
from kyb.domain.run.activity import risky_activities
from kyb.domain.run.monitoring_policy import OwnFactor, RatingLevel, RatingRules
from kyb.domain.run.profile import Profile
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


def rate(profile: Profile, rules: RatingRules) -> Rating:
    """What this one run shows. A factor counts once, however often it applies."""
    found = (
        *_of_reasons(profile, rules),
        *_of_company(profile, rules),
        *_of_request(profile, rules),
        *_of_owners(profile, rules),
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


def _of_reasons(profile: Profile, rules: RatingRules) -> Iterator[Factor]:
    for reason in profile.reasons:
        yield Factor(code=reason.code, message=reason.message, points=rules.reasons.get(reason.code, 0))


def _of_company(profile: Profile, rules: RatingRules) -> Iterator[Factor]:
    born = profile.incorporated_on
    if born and (profile.checked_on - born).days < rules.young_days:
        message = f"The company was formed as recently as {born}."
        yield Factor(code="young_company", message=message, points=rules.factors.young_company)
    for activity in risky_activities(profile.business, profile.codes, rules):
        yield Factor(code=f"industry_{activity.name}", message=activity.evidence, points=activity.rule.points)


def _of_request(profile: Profile, rules: RatingRules) -> Iterator[Factor]:
    business = profile.business
    high = rules.high_volume.get(business.currency or "", rules.high_volume.get("USD")) if business else None
    if business and business.monthly_volume and high and business.monthly_volume >= high:
        amount = f"{business.monthly_volume:,.0f} {business.currency or ''}".strip()
        message = f"It expects {amount} a month."
        yield Factor(code="high_volume", message=message, points=rules.factors.high_volume)
    fields = profile.model_dump(mode="json", include={"business", "metadata"}) if rules.own_factors else {}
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


def _of_owners(profile: Profile, rules: RatingRules) -> Iterator[Factor]:
    points = rules.factors
    if profile.owner_abroad:
        yield Factor(code="owner_abroad", message=profile.owner_abroad, points=points.owner_abroad)
    if profile.layers >= rules.many_layers:
        message = f"Its ownership runs through {profile.layers} layers."
        yield Factor(code="many_layers", message=message, points=points.many_layers)
    if profile.nominee_or_trust:
        yield Factor(
            code="nominee_or_trust", message=profile.nominee_or_trust, points=points.nominee_or_trust
        )
