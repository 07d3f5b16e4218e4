"""One turn of the researcher or the case analyst: tool calls to run, or the final report."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace

from kyb.research.budget import ask_within_budget, keep
from kyb.research.checklist import calls_left_out, checklist_turn
from kyb.research.conversation import conversation_of
from kyb.research.opening import open_research
from kyb.research.page_reading import PageQuestion, passed_over
from kyb.research.prompt import FinalReport
from kyb.research.subject import Subject
from kyb.research.transcript import (
    MAX_REASKS,
    OPENING,
    PAGE_READING,
    TOOL_RESULT,
    TURN,
    Opening,
    ResearchTurn,
    Transcript,
)
from kyb.research.website import website_question
from kyb.settings import load_settings
from kyb.steps.context import Context
from kyb.storage.documents import FACTS, GUARD_REJECTION

PAGES_AT_ONCE = 8
LAST_TURN_AT = 0.6
"""The share of a run's tokens after which the model must answer: each turn sends all earlier ones again."""


def model_turn(run_id: str, turn: int) -> dict[str, object]:
    """`turn` counts the turns taken so far."""
    context = Context(run_id)
    folder = context.folder
    opening = folder.once(OPENING, lambda: _open(context))
    if turn == 0:
        for count, rejection in enumerate(opening.rejections):
            folder.put(GUARD_REJECTION, rejection, 0, 0, count)
    stored = folder.all(TURN)
    results = [result for result in folder.all(TOOL_RESULT) if result.hop <= turn] if turn else []
    transcript = Transcript(opening, stored[:turn], results)
    pending, is_settled = 0, True
    if transcript.ending is None:
        taken = stored[turn] if turn < len(stored) else _take(context, transcript)
        transcript = replace(transcript, turns=[*transcript.turns, taken])
        pending = len(taken.dispatched)
        is_settled = transcript.ending is not None and not _pages_to_read(context, transcript)
    else:
        # A report comes back here for the pages that it passed over.
        _read_pages(context, transcript)
    return {
        "run_id": run_id,
        "turn": turn + 1,
        # The hops, the report and its retries, and that last return.
        "max_turns": opening.max_hops + 1 + MAX_REASKS + 1,
        "done": is_settled and not pending,
        "pending": pending,
        "calls": list(range(pending)),
    }


def _open(context: Context) -> Opening:
    given = context.run.request, context.folder.require(FACTS), context.setup
    if context.case is None:
        return open_research(*given)
    from kyb.research.case.opening import open_case

    return open_case(context.case, *given)


def _take(context: Context, transcript: Transcript) -> ResearchTurn:
    opening, taken = transcript.opening, len(transcript.turns)
    has_tools = taken == transcript.hops < opening.max_hops
    if opening.model:
        has_tools = has_tools and transcript.tokens < LAST_TURN_AT * load_settings().max_run_tokens
        conversation = conversation_of(transcript, may_call_tools=has_tools)
        turn = ask_within_budget(context.folder, transcript, conversation)
    else:
        turn = checklist_turn(transcript, has_tools=has_tools)
    kept = ResearchTurn.of(turn, had_tools=has_tools)
    if not transcript.turns:
        kept = kept.model_copy(update={"floor": calls_left_out(opening, kept)})
    return keep(context.folder, kept, TURN, taken + 1)


def _pages_to_read(context: Context, transcript: Transcript) -> list[PageQuestion]:
    has_pages = transcript.pages or transcript.opening.expectation
    if transcript.opening.model and isinstance(transcript.ending, FinalReport) and has_pages:
        subject = Subject(context.run.request, context.folder.require(FACTS))
        return [*website_question(transcript, subject), *passed_over(transcript, subject)]
    return []


def _read_pages(context: Context, transcript: Transcript) -> None:
    """Several at a time, for as long as the run's tokens last."""
    folder, max_tokens = context.folder, load_settings().max_run_tokens
    questions = list(enumerate(_pages_to_read(context, transcript)))

    def read_page(place: int, question: PageQuestion) -> ResearchTurn:
        if stored := folder.get(PAGE_READING, place):
            return stored
        turn = ask_within_budget(folder, transcript, question.conversation(transcript.opening.prompt))
        return keep(folder, ResearchTurn.of(turn, page_url=question.url), PAGE_READING, place)

    with ThreadPoolExecutor(PAGES_AT_ONCE) as pool:
        for start in range(0, len(questions), PAGES_AT_ONCE):
            tokens_left, asked = max_tokens - transcript.tokens, []
            for place, question in questions[start : start + PAGES_AT_ONCE]:
                if question.expected_tokens <= tokens_left:
                    tokens_left -= question.expected_tokens
                    asked.append(pool.submit(copy_context().run, read_page, place, question))
            transcript = replace(transcript, readings=[*transcript.readings, *(it.result() for it in asked)])
