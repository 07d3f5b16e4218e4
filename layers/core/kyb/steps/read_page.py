"""The model's readings of single pages, which the state machine runs beside its next turn."""

from kyb.domain.lookup import Missing
from kyb.domain.value import Value
from kyb.model import Conversation
from kyb.research.budget import LAST_TURN_AT, ask_within_budget, keep
from kyb.research.page_questions import PageQuestion, page_questions, website_questions
from kyb.research.page_reading import PageReading
from kyb.research.subject import Subject
from kyb.research.transcript import OPENING, PAGE_READING, TURN, ResearchTurn, Transcript
from kyb.research.website import READING_KEY, WebsiteReading
from kyb.steps.context import Context
from kyb.storage.folder import Document


class ReadingPlan(Value):
    questions: tuple[PageQuestion, ...]
    max_tokens: int
    """What the whole run may have spent once they are answered."""
    leaves_some: bool


READING_PLAN = Document("reading-plan", ReadingPlan)
"""Keyed by the turns taken so far."""


def plan_readings(context: Context, transcript: Transcript, turn: int) -> ReadingPlan | None:
    """None when nothing waits to be read. Until the report is in, tokens are kept back for it."""
    has_pages = transcript.pages or transcript.opening.expectation
    if not has_pages or transcript.model_gave_out or isinstance(transcript.ending, Missing):
        return None
    subject = Subject(context.run.request, context.facts)
    waiting = [*website_questions(transcript, subject), *page_questions(transcript, subject)]
    if not waiting:
        return None
    max_tokens = int(context.settings.max_run_tokens * (1 if transcript.ending else LAST_TURN_AT))
    tokens_left, planned = max_tokens - transcript.tokens, []
    for question in waiting:
        if question.expected_tokens <= tokens_left:
            tokens_left -= question.expected_tokens
            planned.append(question)
    plan = ReadingPlan(questions=tuple(planned), max_tokens=max_tokens, leaves_some=planned != waiting)
    return context.folder.put(READING_PLAN, plan, turn)


def read_page(context: Context, turn: int, position: int) -> None:
    """Positions count from 1."""
    folder = context.folder
    if folder.has(PAGE_READING, turn, position):
        return
    opening, plan = folder.require(OPENING), folder.require(READING_PLAN, turn)
    question = plan.questions[position - 1]
    spent = Transcript(opening, folder.all(TURN), [], folder.all(PAGE_READING))
    # The readings before it may have cost more than the plan expected.
    if spent.model_gave_out or spent.tokens + question.expected_tokens > plan.max_tokens:
        return
    if question.url == READING_KEY:
        conversation = Conversation(opening.prompt.website_reading, [question.text], WebsiteReading)
    else:
        conversation = Conversation(opening.prompt.page_reading, [question.text], PageReading)
    reply = ask_within_budget(folder, spent, conversation)
    reading = ResearchTurn(**dict(reply), page_url=question.url, sentences=question.sentences)
    keep(folder, reading, PAGE_READING, turn, position)
