"""Puts one of the questions that `screen` planned to a remote matcher."""

from datetime import datetime, timedelta

from kyb.domain.errors import RateLimited
from kyb.domain.run.screening import Matched, Screening
from kyb.domain.value import Value, now
from kyb.screening.remote import MATCHERS, MatchQuestion, ask_matcher
from kyb.steps.context import Context
from kyb.storage.folder import Document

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
    plan = context.folder.require(MATCH_PLAN)
    question = plan.questions[position]
    try:
        context.folder.once(MATCHED, lambda: ask_matcher(question, context.gateway), position)
    except RateLimited:
        if now() - plan.made_at < _patience(plan, question):
            raise


def _patience(plan: MatchPlan, question: MatchQuestion) -> timedelta:
    """A batch keeps a limit full for whole windows, and its clean companies should not suffer for it."""
    if any(hit.is_open for hit in plan.on_lists.hits):
        return PATIENCE
    limits = MATCHERS[question.matcher].source.rate_limits
    return max([PATIENCE, *(timedelta(seconds=2 * limit.window_s) for limit in limits)])
