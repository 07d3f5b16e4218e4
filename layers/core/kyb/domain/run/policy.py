"""The policy table: the only place where reasons become an outcome."""

import calendar
import tomllib
from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import ConfigDict, Field, ValidationError, model_validator

from kyb.domain.errors import BadSetting, describe
from kyb.domain.run.finding_rules import FindingConditions
from kyb.domain.run.monitoring_policy import MonitoringRules, RatingRules, ReviewRules
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason
from kyb.domain.value import Value, digest

# Both run from best to worst.
Outcome = Literal["clear", "request_information", "review"]
Verdict = Literal["approve", "reject", "escalate"]
"""What a person decides."""
Risk = Literal["low", "unknown", "medium", "high", "critical"]
FourEyesAct = Literal[
    "approve",
    "approve_high_risk",
    "approve_escalated",
    "overturn_rejection",
    "clear_hit",
    "clear_confirmed_hit",
    "dismiss_finding",
    "erase",
    "lift_restriction",
]
HIGH_RISKS: tuple[Risk, ...] = ("high", "critical")


class Rule(Value):
    model_config = ConfigDict(extra="forbid")

    outcome: Outcome
    risk: Risk
    next_action: str


class FindingRule(FindingConditions):
    """What it leaves out comes from the reason's own row."""

    outcome: Outcome | None = None
    risk: Risk | None = None
    next_action: str | None = None


class AssessedReason(Reason):
    outcome: Outcome
    risk: Risk


class Assessment(Value):
    """The defaults describe a run that has not finished."""

    outcome: Outcome = "review"
    review_required: bool = True
    risk: Risk = "unknown"
    policy_version: str | None = None
    reasons: tuple[AssessedReason, ...] = ()

    def by_action(self) -> dict[str | None, list[AssessedReason]]:
        """Each next action with the reasons that call for it, worst first. Notes call for none."""
        actions: dict[str | None, list[AssessedReason]] = {}
        for reason in self.reasons:
            actions.setdefault(None if reason.outcome == "clear" else reason.next_action, []).append(reason)
        return actions


class Retention(Value):
    model_config = ConfigDict(extra="forbid")

    years: int = Field(5, ge=0, le=100)
    """From the end of the relationship."""
    erase: Literal["by_hand", "automatic"] = "by_hand"

    def until(self, ended_on: date) -> date:
        year = ended_on.year + self.years
        return ended_on.replace(year, day=min(ended_on.day, calendar.monthrange(year, ended_on.month)[1]))


class Decisions(Value):
    model_config = ConfigDict(extra="forbid")

    acceptance: Literal["automatic", "person"] = "automatic"


class Analyst(Value):
    model_config = ConfigDict(extra="forbid")

    brief_new_cases: bool = False


class Documents(Value):
    model_config = ConfigDict(extra="forbid")

    model: bool = False
    """Whether a model may be shown customers' documents."""


class FourEyes(Value):
    model_config = ConfigDict(extra="forbid")

    with_sign_in: tuple[FourEyesAct, ...] = ()
    always: tuple[FourEyesAct, ...] = ()

    def demanded(self, has_sign_in: bool) -> tuple[FourEyesAct, ...]:
        # No policy lets one person lift a restriction, including one that was written before there were any.
        return (*self.always, *self.with_sign_in, "lift_restriction") if has_sign_in else self.always


class Policy(Value):
    model_config = ConfigDict(extra="forbid")

    version: str
    reasons: dict[str, Rule]
    monitoring: MonitoringRules
    reviews: ReviewRules
    rating: RatingRules
    retention: Retention = Retention.model_construct()
    decisions: Decisions = Decisions.model_construct()
    four_eyes: FourEyes = FourEyes.model_construct()
    analyst: Analyst = Analyst.model_construct()
    documents: Documents = Documents.model_construct()
    findings: tuple[FindingRule, ...] = ()

    @model_validator(mode="after")
    def _rates_known_reasons(self) -> Self:
        if unknown := self.rating.reasons.keys() - self.reasons.keys():
            raise ValueError(f"rating.reasons: no such reason code: {', '.join(sorted(unknown))}")
        return self

    def assess(self, reasons: Iterable[Reason]) -> Assessment:
        assessed = sorted(
            (self._apply(reason) for reason in dict.fromkeys(reasons)),
            key=lambda reason: severity(reason.outcome, reason.risk),
            reverse=True,
        )
        outcome: Outcome = assessed[0].outcome if assessed else "clear"
        risks: list[Risk] = ["low", *(reason.risk for reason in assessed)]
        return Assessment(
            outcome=outcome,
            review_required=outcome != "clear",
            risk=max(risks, key=get_args(Risk).index),
            policy_version=self.version,
            reasons=tuple(assessed),
        )

    def _apply(self, reason: Reason) -> AssessedReason:
        rule = self.reasons[reason.kind]
        if reason.code == Code.adverse_finding and reason.finding:
            fitting = [row for row in self.findings if row.fit(reason.finding)]
            if fitting:
                rule = rule.model_copy(
                    update=fitting[0].model_dump(include=set(Rule.model_fields), exclude_none=True)
                )
        fields = reason.model_dump() | {"next_action": reason.next_action or rule.next_action}
        return AssessedReason(**fields, outcome=rule.outcome, risk=rule.risk)


def severity(outcome: Outcome, risk: Risk) -> tuple[int, int]:
    """Greater is worse."""
    return get_args(Outcome).index(outcome), get_args(Risk).index(risk)


def load_policy(overrides: Path | None = None) -> Policy:
    """The shipped table, with the rows of a user's file laid over it."""
    if overrides is None:
        return _shipped_policy()
    try:
        return parse_policy(overrides.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BadSetting(f"KYB_POLICY ({overrides}): {error}") from None


@lru_cache(maxsize=8)
def parse_policy(own: str) -> Policy:
    """Raises a `ValueError` that names the fault."""
    try:
        return _overlay(_shipped(), tomllib.loads(own))
    except ValidationError as error:
        raise ValueError(describe(error)) from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


@cache
def _shipped_policy() -> Policy:
    return Policy.model_validate(_shipped())


@cache
def _shipped() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("policy.toml").read_text(encoding="utf-8"))


def _overlay(shipped: dict[str, Any], own: dict[str, Any]) -> Policy:
    rows = own.get("reasons", {})
    if not own:
        raise ValueError("it is empty; expected a table such as [reasons.CODE]")
    if not isinstance(rows, dict) or not all(isinstance(row, dict) for row in rows.values()):
        raise ValueError("expected one [reasons.CODE] table for each row")
    if unknown := rows.keys() - shipped["reasons"].keys():
        raise ValueError(f"no such reason code: {', '.join(sorted(unknown))}")
    merged = {code: row | rows.get(code, {}) for code, row in shipped["reasons"].items()}
    if cleared := [
        code for code in Code if code.has(Trait.NEVER_CLEAR) and merged[code]["outcome"] == "clear"
    ]:
        raise ValueError(f"{cleared[0]} cannot be clear: only a completed run can")
    own = _with_own_factors(own)
    tables = {
        name: _laid_over(shipped.get(name, {}), table)
        for name, table in own.items()
        if name != "reasons" and isinstance(table, dict)
    }
    if "findings" in own:
        tables["findings"] = own["findings"]
    content = digest(rows, tables) if tables else digest(rows)
    version = f"{shipped['version']}+{own.get('version', 'custom')}.{content[:8]}"
    return Policy.model_validate(shipped | own | tables | {"version": version, "reasons": merged})


def _with_own_factors(own: dict[str, Any]) -> dict[str, Any]:
    """`[[rating.factors]]` lists a firm's own, while `[rating.factors]` weighs the shipped ones."""
    rating = own.get("rating")
    if not (isinstance(rating, dict) and isinstance(rating.get("factors"), list)):
        return own
    if "own_factors" in rating:
        raise ValueError("give either [[rating.factors]] or [[rating.own_factors]]")
    return own | {"rating": {"own_factors" if key == "factors" else key: it for key, it in rating.items()}}


def _laid_over(shipped: Any, own: Any, adds: bool = False) -> Any:
    """An industry's words and codes are added, so that naming one more never hides the shipped ones."""
    if adds and isinstance(shipped, list) and isinstance(own, list):
        return shipped + [each for each in own if each not in shipped]
    if not (isinstance(shipped, dict) and isinstance(own, dict)):
        return own
    return shipped | {
        key: _laid_over(shipped.get(key), value, adds or key == "industries") for key, value in own.items()
    }
