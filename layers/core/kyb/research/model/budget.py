"""Asks a run's model within the run's and the day's tokens, and pays for each turn once."""

from datetime import timedelta

from kyb.domain.errors import RateLimited
from kyb.domain.value import digest, now
from kyb.research.model.conversation import Conversation
from kyb.research.model.endpoint import Busy, NoReply
from kyb.research.model.exchange import exchange
from kyb.research.transcript import Transcript, Turn, no_answer
from kyb.settings import load_settings
from kyb.storage import shared
from kyb.storage.documents import RUN
from kyb.storage.folder import Document, Folder
from kyb.storage.keys import read_key

MAX_WAITS = 16
"""For one turn: about two minutes. The state machine allows more, so the step always has the last word."""
WAITS_END_AFTER = timedelta(minutes=30)
"""Half of an execution's time."""


def ask_within_budget(folder: Folder, transcript: Transcript, conversation: Conversation) -> Turn:
    """Raises `RateLimited` while a busy model is worth waiting for. `keep` counts the turn's tokens."""
    settings, opening = load_settings(), transcript.opening
    if settings.model_provider != opening.provider:
        return Turn(failure=no_answer("KYB_MODEL_PROVIDER was changed during the run."))
    if transcript.tokens >= settings.max_run_tokens:
        return Turn(failure=no_answer("The run has spent its KYB_MAX_RUN_TOKENS.", retryable=False))
    if shared.read_counter(_todays_tokens()) >= settings.max_daily_tokens:
        return Turn(failure=no_answer("Today's KYB_MAX_DAILY_TOKENS are spent."))
    key = read_key(settings.model_key) if settings.model_key else None
    try:
        return exchange(conversation, settings.model_copy(update={"model": opening.model}), key)
    except NoReply as why:
        if isinstance(why, Busy) and _may_wait(folder, conversation):
            shared.note_wait(folder.run_id, "model")
            raise RateLimited("model") from None
        return why.as_turn()


def keep(folder: Folder, turn: Turn, document: Document[Turn], *key: int) -> Turn:
    # Stored before any other call can fail, so that a turn is paid for once.
    stands = folder.put(document, turn, *key)
    if turn.tokens:
        shared.add_to_counter(_todays_tokens(), turn.tokens)
    return stands


def _may_wait(folder: Folder, conversation: Conversation) -> bool:
    if now() - folder.require(RUN).created_at > WAITS_END_AFTER:
        return False
    turn = digest(folder.run_id, conversation.messages)
    return shared.add_to_counter(f"model-waits#{turn}", 1, below=MAX_WAITS)


def _todays_tokens() -> str:
    return f"model-tokens#{now().date()}"
