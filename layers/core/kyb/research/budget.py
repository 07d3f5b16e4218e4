"""Asks a run's model within the run's tokens and time, and pays for each turn once."""

from datetime import timedelta

from kyb.domain.errors import RateLimited
from kyb.domain.value import digest, now
from kyb.model import Busy, Conversation, Turn, model_failure
from kyb.model.budget import ask_within_day, count_tokens
from kyb.research.transcript import ResearchTurn, Transcript
from kyb.settings import load_settings
from kyb.storage import shared
from kyb.storage.documents import RUN
from kyb.storage.folder import Document, Folder

LAST_TURN_AT = 0.6
"""The share of a run's tokens after which the model must answer: each turn sends all earlier ones again."""
MAX_WAITS = 16
"""For one turn: about two minutes. The state machine allows more, so the step always has the last word."""
WAITS_END_AFTER = timedelta(minutes=30)
"""Half of an execution's time."""


def ask_within_budget(folder: Folder, transcript: Transcript, conversation: Conversation) -> Turn:
    """Raises `RateLimited` while a busy model is worth waiting for. `keep` counts the turn's tokens."""
    settings, opening = load_settings(), transcript.opening
    if settings.model_provider != opening.provider:
        return Turn(failure=model_failure("KYB_MODEL_PROVIDER was changed during the run."))
    if transcript.tokens >= settings.max_run_tokens:
        return Turn(failure=model_failure("The run has spent its KYB_MAX_RUN_TOKENS.", retryable=False))
    try:
        return ask_within_day(conversation, settings.model_copy(update={"model": opening.model}))
    except Busy as busy:
        if _may_wait(folder, conversation):
            shared.note_wait(folder.run_id, "model")
            raise RateLimited("model") from None
        return busy.as_turn()


def keep(folder: Folder, turn: ResearchTurn, document: Document[ResearchTurn], *key: int) -> ResearchTurn:
    stands = folder.put(document, turn, *key)
    count_tokens(turn)
    return stands


def _may_wait(folder: Folder, conversation: Conversation) -> bool:
    if now() - folder.require(RUN).created_at > WAITS_END_AFTER:
        return False
    turn = digest(folder.run_id, conversation.messages)
    return shared.add_to_counter(f"model-waits#{turn}", 1, below=MAX_WAITS)
