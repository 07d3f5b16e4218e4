"""One turn of the researcher: tool calls for the state machine to run, or the answer."""

from dataclasses import replace

from kyb.domain.value import now
from kyb.research.checklist import checklist_turn, searches_left_out
from kyb.research.opening import open_research
from kyb.research.subject import Subject
from kyb.research.tools import TOOLS
from kyb.research.transcript import (
    MAX_REASKS,
    OPENING,
    TOOL_RESULT,
    TURN,
    Transcript,
    Turn,
    no_answer,
)
from kyb.settings import load_settings
from kyb.steps.context import Context
from kyb.storage import shared
from kyb.storage.documents import FACTS, GUARD_REJECTION

LAST_TURN_AT = 0.6
"""The share of a run's tokens after which the model must answer: each turn sends all earlier ones again."""


def model_turn(run_id: str, turn: int) -> dict[str, object]:
    """`turn` counts the turns taken so far."""
    context = Context(run_id)
    case = context.case
    opening = case.once(
        OPENING, lambda: open_research(context.run.request, case.require(FACTS), context.setup)
    )
    if turn == 0:
        for count, rejection in enumerate(opening.rejections):
            case.put(GUARD_REJECTION, rejection, 0, 0, count)
    stored = case.all(TURN)
    results = [result for result in case.all(TOOL_RESULT) if result.hop <= turn] if turn else []
    transcript = Transcript(opening, stored[:turn], results)
    pending = 0
    # An answer comes back here when the searches that the researcher left out have been made.
    if transcript.ending is None:
        taken = stored[turn] if turn < len(stored) else _take(context, transcript)
        transcript = replace(transcript, turns=[*transcript.turns, taken])
        pending = len(taken.dispatched)
    return {
        "run_id": run_id,
        "turn": turn + 1,
        # The hops, the answer and its retries, and one more for the searches that were left out.
        "max_turns": opening.max_hops + 1 + MAX_REASKS + 1,
        "done": transcript.ending is not None and not pending,
        "pending": pending,
        "calls": list(range(pending)),
    }


def _take(context: Context, transcript: Transcript) -> Turn:
    opening, taken = transcript.opening, len(transcript.turns)
    has_tools = taken == transcript.hops < opening.max_hops
    if opening.model:
        has_tools = has_tools and transcript.tokens < LAST_TURN_AT * load_settings().max_run_tokens
        turn = _ask_model(transcript, has_tools)
    else:
        subject = Subject(context.run.request, context.case.require(FACTS))
        turn = checklist_turn(transcript, subject, has_tools=has_tools)
    turn = turn.model_copy(update={"had_tools": has_tools})
    if replace(transcript, turns=[*transcript.turns, turn]).ending is not None:
        turn = turn.model_copy(update={"floor": searches_left_out(transcript)})
    # Stored before any other call can fail, so that a turn is paid for once.
    stands = context.case.put(TURN, turn, taken + 1)
    if tokens := turn.input_tokens + turn.output_tokens:
        shared.add_to_counter(_todays_tokens(), tokens)
    return stands


def _ask_model(transcript: Transcript, has_tools: bool) -> Turn:
    # The SDK takes most of a second to import, which a run with no model need not wait for.
    from kyb.research.model import ask_model

    settings = load_settings()
    if transcript.tokens >= settings.max_run_tokens:
        return Turn(failure=no_answer("The run has spent its KYB_MAX_RUN_TOKENS.", retryable=False))
    if shared.read_counter(_todays_tokens()) >= settings.max_daily_tokens:
        return Turn(failure=no_answer("Today's KYB_MAX_DAILY_TOKENS are spent."))
    tools = [tool for tool in TOOLS if has_tools and tool.name in transcript.opening.tools]
    return ask_model(transcript, tools, settings)


def _todays_tokens() -> str:
    return f"model-tokens#{now().date()}"
