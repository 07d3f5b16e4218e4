"""Asks a run's model within the run's and the day's tokens, and pays for each turn once."""

from kyb.domain.value import now
from kyb.research.model.conversation import Conversation
from kyb.research.model.exchange import ask
from kyb.research.transcript import Transcript, Turn, no_answer
from kyb.settings import load_settings
from kyb.storage import shared
from kyb.storage.casefile import CaseFile, Document


def ask_once(
    case: CaseFile, transcript: Transcript, conversation: Conversation, document: Document[Turn], *key: int
) -> Turn:
    """Stores the turn as `document`. A step that runs again gets the stored turn, and asks nothing."""
    stored = case.get(document, *key)
    if stored is not None:
        return stored
    return keep(case, ask_within_budget(transcript, conversation), document, *key)


def ask_within_budget(transcript: Transcript, conversation: Conversation) -> Turn:
    """Only for a run that has a model. The turn is not counted until it is passed to `keep`."""
    settings, model = load_settings(), transcript.opening.model
    assert model
    if transcript.tokens >= settings.max_run_tokens:
        return Turn(failure=no_answer("The run has spent its KYB_MAX_RUN_TOKENS.", retryable=False))
    if shared.read_counter(_todays_tokens()) >= settings.max_daily_tokens:
        return Turn(failure=no_answer("Today's KYB_MAX_DAILY_TOKENS are spent."))
    return ask(model, conversation, settings)


def keep(case: CaseFile, turn: Turn, document: Document[Turn], *key: int) -> Turn:
    # Stored before any other call can fail, so that a turn is paid for once.
    stands = case.put(document, turn, *key)
    if turn.tokens:
        shared.add_to_counter(_todays_tokens(), turn.tokens)
    return stands


def _todays_tokens() -> str:
    return f"model-tokens#{now().date()}"
