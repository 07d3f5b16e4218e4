"""A run's verdict in a word or two, coloured by how much attention it needs."""

from rich.text import Text

from kyb.domain.policy import Outcome
from kyb.domain.run import RunStatus

_OUTCOMES = {"clear": "green", "request_information": "yellow", "review": "red"}
_STATUSES = {"queued": "blue", "running": "blue", "needs_input": "yellow", "failed": "red"}


def verdict(status: RunStatus, outcome: Outcome | None) -> Text:
    word = outcome if status == "completed" and outcome else status
    return Text(word.replace("_", " ").upper(), f"bold {(_OUTCOMES | _STATUSES)[word]}")
