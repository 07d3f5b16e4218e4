"""Asking a model. Callers pass a `Conversation` and get a `Turn`: no wire format leaves this package."""

from kyb.research.model.conversation import Conversation
from kyb.research.model.endpoint import LONGEST_TURN_S
from kyb.research.model.exchange import ask

__all__ = ["LONGEST_TURN_S", "Conversation", "ask"]
