"""One turn of the researcher: tool calls for the state machine to run, or the answer."""

from dataclasses import replace

from kyb.domain.research import Evidence
from kyb.research.checklist import checklist_turn, searches_left_out
from kyb.research.model import Conversation, ask_once
from kyb.research.model.budget import ask_within_budget, keep
from kyb.research.opening import open_research
from kyb.research.prompt import Answer
from kyb.research.second_reading import Verdicts, in_doubt, question
from kyb.research.subject import Subject
from kyb.research.transcript import (
    MAX_REASKS,
    OPENING,
    SECOND_READING,
    TOOL_RESULT,
    TURN,
    Transcript,
    Turn,
)
from kyb.settings import load_settings
from kyb.steps.context import Context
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
        has_tools = has_tools and transcript.tokens < LAST_TURN_AT * load_settings().max_run_tokens
        conversation = Conversation.of_research(transcript, may_call_tools=has_tools)
        turn = ask_within_budget(context.case, transcript, conversation)
    else:
        turn = checklist_turn(transcript, _subject(context), has_tools=has_tools)
    turn = turn.model_copy(update={"had_tools": has_tools})
    if replace(transcript, turns=[*transcript.turns, turn]).ending is not None:
        turn = turn.model_copy(update={"floor": searches_left_out(transcript)})
    return keep(context.case, turn, TURN, taken + 1)


def _doubts(context: Context, transcript: Transcript) -> list[Evidence]:
    answer = transcript.ending
    return in_doubt(transcript, _subject(context)) if isinstance(answer, Answer) and answer.findings else []


def _read_again(context: Context, transcript: Transcript) -> None:
    if doubts := _doubts(context, transcript):
        conversation = Conversation(transcript.opening.prompt.second_reading, [question(doubts)], Verdicts)
        ask_once(context.case, transcript, conversation, SECOND_READING)


def _subject(context: Context) -> Subject:
    return Subject(context.run.request, context.case.require(FACTS))
