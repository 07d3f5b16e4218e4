"""The questions that `screen` plans for remote matchers, and their answers."""

from datetime import datetime, timedelta

from kyb.domain.run.screening import Matched, Screening
from kyb.domain.value import Value
from kyb.screening.remote import MatchQuestion
from kyb.sources.declared import source_named
from kyb.storage.folder import Document, Folder

# What the lists have found must not wait long for another source's rate limit.
PATIENCE = timedelta(seconds=60)
# An execution fails at 25,000 events, and a step makes seven. Beyond this, a step takes several questions.
MOST_STEPS = 1000


class MatchPlan(Value):
    on_lists: Screening
    questions: tuple[MatchQuestion, ...]
    made_at: datetime


class PlannedQuestion(Value):
    question: MatchQuestion
    give_up_at: datetime
    next_position: int | None
    """Of the question that the same step asks after it."""


MATCH_PLAN = Document("match-plan", MatchPlan)
PLANNED_QUESTION = Document("match-question", PlannedQuestion)
MATCHED = Document("matched", Matched)
"""Both are keyed by the question's position."""


def store_plan(folder: Folder, plan: MatchPlan) -> None:
    """Each question is also stored by itself, so that its step does not read all the others."""
    plan = folder.put(MATCH_PLAN, plan)
    has_hits = any(hit.is_open for hit in plan.on_lists.hits)
    for position, question in enumerate(plan.questions):
        patience = PATIENCE if has_hits else _patience_when_clean(question)
        following = position + MOST_STEPS
        planned = PlannedQuestion(
            question=question,
            give_up_at=plan.made_at + patience,
            next_position=following if following < len(plan.questions) else None,
        )
        folder.put(PLANNED_QUESTION, planned, position)


def first_positions(plan: MatchPlan) -> list[int]:
    """One for each step."""
    return list(range(min(len(plan.questions), MOST_STEPS)))


def stored_answers(folder: Folder, plan: MatchPlan) -> list[Matched | None]:
    """In the order of the questions, with None for each that has no answer."""
    answers = {key: Matched.model_validate_json(body) for key, body in folder.rows(MATCHED)}
    return [answers.get(MATCHED.sort_key((position,))) for position in range(len(plan.questions))]


def _patience_when_clean(question: MatchQuestion) -> timedelta:
    """A batch keeps a limit full for whole windows, and its clean companies should not suffer for it."""
    limits = source_named(question.matcher).rate_limits
    return max([PATIENCE, *(timedelta(seconds=2 * limit.window_s) for limit in limits)])
