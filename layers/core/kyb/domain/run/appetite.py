"""What a firm lets nobody but a person accept: an activity that it restricts, and a high rating."""

from collections.abc import Collection, Iterator

from kyb.domain.run.activity import risky_activities
from kyb.domain.run.monitoring_policy import RatingRules
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.profile import Profile
from kyb.domain.run.rating import Rating, after_run, rate
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason, about


def appetite_reasons(
    profile: Profile, standing: Rating, accepted: Collection[str], rules: RatingRules
) -> Iterator[Reason]:
    """`standing` is the customer's earlier rating, and `accepted` the codes that a person approved."""
    for activity in risky_activities(profile.business, profile.codes, rules):
        if activity.rule.restricted:
            message = f"{activity.evidence} The policy restricts that."
            # Whoever accepted "a pub with no gambling" has not accepted a casino.
            shown = f"{activity.name} {about(activity.shown_by)}"
            yield Reason(code=Code.restricted_activity, about=shown, message=message)
    seen = rate(profile, rules)
    # A hit goes to a person by itself, and must leave nothing open once it is cleared.
    factors = [it for it in seen.factors if not Code(it.code).has(Trait.HIT | Trait.URGENT)]
    is_high = rules.level(sum(factor.points for factor in factors)) == "high"
    # An approval from before this reason existed covers it, if what was approved is itself rated high.
    approved_points = sum(factor.points for factor in factors if factor.code in accepted)
    was_approved = Code.rating_high not in accepted and rules.level(approved_points) == "high"
    if is_high and not was_approved and after_run(standing, seen).level == "high":
        message = " ".join(("Its rating is high.", *(factor.message for factor in factors)))
        yield Reason(code=Code.rating_high, about=SUBJECT, message=message)
