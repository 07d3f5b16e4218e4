"""One turn of the researcher or the case analyst: tool calls to run, or the final report."""

from dataclasses import replace

from kyb.research.budget import LAST_TURN_AT, ask_within_budget, keep
from kyb.research.checklist import calls_left_out, checklist_turn
from kyb.research.conversation import conversation_of
from kyb.research.opening import open_research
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
from kyb.steps.context import Context
from kyb.steps.read_page import READING_PLAN, ReadingPlan, plan_readings
from kyb.storage.documents import GUARD_REJECTION

ROUNDS_AFTER_REPORT = 4
"""Of readings."""


def model_turn(context: Context, turn: int, *, may_plan: bool) -> dict[str, object]:
    """`turn` counts the turns taken so far.

    If it `may_plan` and pages wait to be read, it only lists them, and is called again beside their readings.
    """
    folder = context.folder
    opening = folder.once(OPENING, lambda: _open(context))
    if turn == 0:
        for count, rejection in enumerate(opening.rejections):
            folder.put(GUARD_REJECTION, rejection, 0, 0, count)
    stored = folder.all(TURN)
    results = [result for result in folder.all(TOOL_RESULT) if result.hop <= turn] if turn else []
    transcript, plan = Transcript(opening, stored[:turn], results), None
    if results and opening.reads_pages:
        transcript = replace(transcript, readings=folder.all(PAGE_READING))
        plan = folder.get(READING_PLAN, turn)
        if may_plan:
            plan = plan or plan_readings(context, transcript, turn)
            if plan and plan.questions:
                return _progress(context, opening, turn, readings=len(plan.questions))
    if transcript.ending is not None:
        # Readings that cost less than expected leave room for more.
        return _progress(context, opening, turn + 1, done=not (plan and plan.questions))
    taken = stored[turn] if turn < len(stored) else _take(context, transcript, plan)
    has_ended = replace(transcript, turns=[*transcript.turns, taken]).ending is not None
    calls = len(taken.dispatched)
    return _progress(context, opening, turn + 1, calls=calls, done=has_ended and not calls and not plan)


def _progress(
    context: Context, opening: Opening, turn: int, *, calls: int = 0, readings: int = 0, done: bool = False
) -> dict[str, object]:
    return {
        "run_id": context.run_id,
        "turn": turn,
        "max_turns": opening.max_hops + 1 + MAX_REASKS + ROUNDS_AFTER_REPORT,
        "done": done,
        "pending": calls,
        "calls": list(range(calls)),
        # The turn itself comes first.
        "positions": list(range(1 + readings)) if readings else [],
    }


def _open(context: Context) -> Opening:
    given = context.run.request, context.facts, context.setup
    if context.case is None:
        return open_research(*given)
    from kyb.research.case.opening import open_case

    return open_case(context.case, *given)


def _take(context: Context, transcript: Transcript, plan: ReadingPlan | None) -> ResearchTurn:
    opening, taken = transcript.opening, len(transcript.turns)
    has_tools = taken == transcript.hops < opening.max_hops
    if opening.model:
        is_short_of_tokens = transcript.tokens >= LAST_TURN_AT * context.settings.max_run_tokens
        # Another search would only fetch pages that could not be read.
        has_tools = has_tools and not is_short_of_tokens and not (plan and plan.leaves_some)
        conversation = conversation_of(transcript, may_call_tools=has_tools)
        turn = ask_within_budget(context.folder, transcript, conversation)
    else:
        turn = checklist_turn(transcript, has_tools=has_tools)
    kept = ResearchTurn(**dict(turn), had_tools=has_tools)
    if not transcript.turns:
        kept = kept.model_copy(update={"floor": calls_left_out(opening, kept)})
    return keep(context.folder, kept, TURN, taken + 1)
