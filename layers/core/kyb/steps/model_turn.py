"""One turn of the researcher: tool calls for the state machine to run, or the answer."""

from dataclasses import replace

from kyb.domain.research import Evidence
from kyb.domain.value import now
from kyb.research.checklist import checklist_turn, searches_left_out
from kyb.research.opening import open_research
from kyb.research.prompt import Answer
from kyb.research.second_reading import in_doubt, question
from kyb.research.subject import Subject
from kyb.research.tools import TOOLS
from kyb.research.transcript import (
    MAX_REASKS,
    OPENING,
    SECOND_READING,
    TOOL_RESULT,
    TURN,
    Transcript,
    Turn,
    no_answer,
)
from kyb.settings import Settings, load_settings
from kyb.steps.context import Context
from kyb.storage import shared
from kyb.storage.casefile import Document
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
    pending, is_settled = 0, True
    if transcript.ending is None:
        taken = stored[turn] if turn < len(stored) else _take(context, transcript)
        transcript = replace(transcript, turns=[*transcript.turns, taken])
        pending = len(taken.dispatched)
        is_settled = transcript.ending is not None and not _doubts(context, transcript)
    else:
        # An answer comes back here after the searches that it left out, or for its second reading.
        _read_again(context, transcript)
    return {
        "run_id": run_id,
        "turn": turn + 1,
        # The hops, the answer and its retries, and that last return.
        "max_turns": opening.max_hops + 1 + MAX_REASKS + 1,
        "done": is_settled and not pending,
        "pending": pending,
        "calls": list(range(pending)),
    }


def _take(context: Context, transcript: Transcript) -> Turn:
    opening, taken = transcript.opening, len(transcript.turns)
    has_tools = taken == transcript.hops < opening.max_hops
    if opening.model:
        # The SDK takes most of a second to import, which a run with no model need not wait for.
        from kyb.research.model import ask_model

        settings = load_settings()
        has_tools = has_tools and transcript.tokens < LAST_TURN_AT * settings.max_run_tokens
        tools = [tool for tool in TOOLS if has_tools and tool.name in opening.tools]
        turn = _over_budget(transcript, settings) or ask_model(transcript, tools, settings)
    else:
        turn = checklist_turn(transcript, _subject(context), has_tools=has_tools)
    turn = turn.model_copy(update={"had_tools": has_tools})
    if replace(transcript, turns=[*transcript.turns, turn]).ending is not None:
        turn = turn.model_copy(update={"floor": searches_left_out(transcript)})
    return _keep(context, turn, TURN, taken + 1)


def _doubts(context: Context, transcript: Transcript) -> list[Evidence]:
    answer = transcript.ending
    return in_doubt(transcript, _subject(context)) if isinstance(answer, Answer) and answer.findings else []


def _read_again(context: Context, transcript: Transcript) -> None:
    if (doubts := _doubts(context, transcript)) and not context.case.has(SECOND_READING):
        from kyb.research.model import ask_second_reading

        settings = load_settings()
        turn = _over_budget(transcript, settings) or ask_second_reading(
            transcript.opening, question(doubts), settings
        )
        _keep(context, turn, SECOND_READING)


def _subject(context: Context) -> Subject:
    return Subject(context.run.request, context.case.require(FACTS))


def _keep(context: Context, turn: Turn, document: Document[Turn], *key: int) -> Turn:
    # Stored before any other call can fail, so that a turn is paid for once.
    stands = context.case.put(document, turn, *key)
    if tokens := turn.input_tokens + turn.output_tokens:
        shared.add_to_counter(_todays_tokens(), tokens)
    return stands


def _over_budget(transcript: Transcript, settings: Settings) -> Turn | None:
    if transcript.tokens >= settings.max_run_tokens:
        return Turn(failure=no_answer("The run has spent its KYB_MAX_RUN_TOKENS.", retryable=False))
    if shared.read_counter(_todays_tokens()) >= settings.max_daily_tokens:
        return Turn(failure=no_answer("Today's KYB_MAX_DAILY_TOKENS are spent."))
    return None


def _todays_tokens() -> str:
    return f"model-tokens#{now().date()}"
