"""Asks the stack's model within the day's tokens, which all tasks share."""

from kyb.domain.value import now
from kyb.model.conversation import Conversation
from kyb.model.endpoint import Busy, NoReply
from kyb.model.exchange import exchange
from kyb.model.turn import Turn, model_failure
from kyb.settings import Settings
from kyb.storage import shared
from kyb.storage.keys import read_key


def ask_within_day(conversation: Conversation, settings: Settings) -> Turn:
    """Raises `Busy`, which is worth waiting for. Whatever else goes wrong is the turn's failure.

    Store the turn before calling `count_tokens`, so that a step that runs twice pays once.
    """
    if shared.read_counter(_todays_tokens()) >= settings.max_daily_tokens:
        return Turn(failure=model_failure("Today's KYB_MAX_DAILY_TOKENS are spent."))
    key = read_key(settings.model_key) if settings.model_key else None
    try:
        return exchange(conversation, settings, key)
    except Busy:
        raise
    except NoReply as why:
        return why.as_turn()


def count_tokens(turn: Turn) -> None:
    if turn.tokens:
        shared.add_to_counter(_todays_tokens(), turn.tokens)


def _todays_tokens() -> str:
    return f"model-tokens#{now().date()}"
