"""Puts one of the questions that `screen` planned to a remote matcher."""

from datetime import datetime, timedelta

from kyb.domain.errors import RateLimited
from kyb.domain.screening import Matched, Screening
from kyb.domain.value import Value, now
from kyb.screening.remote import MatchQuestion, ask_matcher
from kyb.steps.context import Context
from kyb.storage.casefile import Document

# What the lists have found must not wait long for another source's rate limit.
PATIENCE = timedelta(seconds=60)


class MatchPlan(Value):
    on_lists: Screening
    questions: tuple[MatchQuestion, ...]
    made_at: datetime


MATCH_PLAN = Document("match-plan", MatchPlan)
MATCHED = Document("matched", Matched)
"""Keyed by the question's position."""


def match(context: Context, position: int) -> None:
    plan = context.case.require(MATCH_PLAN)
    try:
        context.case.once(MATCHED, lambda: ask_matcher(plan.questions[position], context.gateway), position)
    except RateLimited:
        if now() - plan.made_at < PATIENCE:
            raise
