"""What another policy makes of a customer's stored facts. A preview and a pass both ask this."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, get_args

from kyb.domain.run.appetite import appetite_reasons
from kyb.domain.run.policy import AssessedReason, Outcome, Policy, Risk
from kyb.domain.run.profile import Profile
from kyb.domain.run.rating import Rating, after_run, rate
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason
from kyb.domain.value import Value

_FROM_THE_POLICY = (Code.restricted_activity, Code.rating_high)


class Ruling(Value):
    """What a policy made of one reason."""

    code: str
    outcome: Outcome
    risk: Risk

    @classmethod
    def by_concern(cls, reasons: Iterable[AssessedReason]) -> dict[str, "Ruling"]:
        return {it.concern_id: cls(code=it.code, outcome=it.outcome, risk=it.risk) for it in reasons}


class AppliedPolicy(Value):
    """Its rulings replace those of the runs that ended before this entry."""

    entry: int
    version: str
    rulings: dict[str, Ruling]


class Grounds(Value):
    """The few facts about a customer on which a policy bears. The dicts are keyed by concern."""

    name: str
    reference: str | None = None
    profile: Profile
    rulings: dict[str, Ruling] = {}
    versions: tuple[str, ...]
    """Of the policies that gave the rulings."""
    rating: Rating = Rating.model_construct()
    open: dict[str, str] = {}
    """The code of each open concern."""
    answered: tuple[str, ...] = ()
    """The concerns that a person has accepted, cleared or dismissed."""
    accepted_codes: tuple[str, ...] = ()
    has_case: bool = False
    needs_person: bool = False
    """Its case stays open even with no concern left."""
    is_applicant: bool = False


class Reassessment(NamedTuple):
    rulings: Mapping[str, Ruling]
    rating: Rating
    has_case: bool
    raised: tuple[AssessedReason, ...] = ()
    lapsed: tuple[str, ...] = ()
    """The open concerns that were merely unknown, and that the policy no longer minds."""
    why: tuple[str, ...] = ()
    """Empty when nothing changes."""


def reassess(grounds: Grounds, policy: Policy) -> Reassessment:
    if all(_own_part(version) == _own_part(policy.version) for version in grounds.versions):
        return Reassessment(grounds.rulings, grounds.rating, grounds.has_case)
    reasons = _reasons(grounds, policy)
    rulings = Ruling.by_concern(reasons)
    seen = rate(grounds.profile.model_copy(update={"reasons": reasons}), policy.rating)
    rating = after_run(grounds.rating, seen)
    raised = tuple(reason for reason in reasons if _is_newly_due(reason, grounds))
    cleared = [key for key in grounds.open if key in rulings and rulings[key].outcome == "clear"]
    lapsed = tuple(key for key in cleared if Code(grounds.open[key]).nature == "unknown")

    awaits_acceptance = grounds.is_applicant and policy.decisions.acceptance == "person"
    is_emptied = bool(lapsed) and len(lapsed) == len(grounds.open)
    closes = is_emptied and not (grounds.needs_person or awaits_acceptance)
    has_case = bool(raised) or (grounds.has_case and not closes)
    why = _changed_rulings(grounds, rulings, lapsed)
    if rating.level != grounds.rating.level:
        points = ", ".join(f"{factor.code} {factor.points}" for factor in rating.factors)
        why.append(f"The rating rises from {grounds.rating.level} to {rating.level}, by points: {points}.")
    return Reassessment(rulings, rating, has_case, raised, lapsed, tuple(why))


def worst(rulings: Mapping[str, Ruling]) -> tuple[Outcome, Risk]:
    outcomes: list[Outcome] = ["clear", *(ruling.outcome for ruling in rulings.values())]
    risks: list[Risk] = ["low", *(ruling.risk for ruling in rulings.values())]
    return max(outcomes, key=get_args(Outcome).index), max(risks, key=get_args(Risk).index)


def _own_part(version: str) -> str:
    """A new release alone is no change of policy. Its table reaches each customer at the next recheck."""
    return version.partition("+")[2]


def _reasons(grounds: Grounds, policy: Policy) -> tuple[AssessedReason, ...]:
    """In a run's order: the appetite is worked out before the customer's history is added."""
    found: list[Reason] = [it for it in grounds.profile.reasons if it.code not in _FROM_THE_POLICY]
    alone = tuple(reason for reason in found if not reason.kind.has(Trait.HISTORY))
    profile = grounds.profile.model_copy(update={"reasons": alone})
    for reason in appetite_reasons(profile, grounds.rating, grounds.accepted_codes, policy.rating):
        was_high_anyway = reason.code == Code.rating_high and grounds.rating.level == "high"
        if reason.concern_id in grounds.rulings or not was_high_anyway:
            found.append(reason)
    return policy.assess(found).reasons


def _is_newly_due(reason: AssessedReason, grounds: Grounds) -> bool:
    if reason.outcome == "clear" or reason.is_echo:
        return False
    key = reason.concern_id
    was_due = key in grounds.rulings and grounds.rulings[key].outcome != "clear"
    return not (was_due or key in grounds.open or key in grounds.answered)


def _changed_rulings(grounds: Grounds, rulings: Mapping[str, Ruling], lapsed: tuple[str, ...]) -> list[str]:
    sentences = []
    for key, ruling in {**grounds.rulings, **rulings}.items():
        before, after = grounds.rulings.get(key), rulings.get(key)
        if before == after:
            continue
        sentence = f"{ruling.code} goes from {_in_words(before)} to {_in_words(after)}."
        if key in grounds.open and key not in lapsed and (after is None or after.outcome == "clear"):
            sentence += " It stays open, since only a person settles what was found."
        sentences.append(sentence)
    return list(dict.fromkeys(sentences))


def _in_words(ruling: Ruling | None) -> str:
    return f"{ruling.outcome} ({ruling.risk} risk)" if ruling else "no reason"
