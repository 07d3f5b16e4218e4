"""A run's verdict in a word or two, coloured by how much attention it needs."""

from rich.text import Text

from kyb.domain.run.policy import Outcome
from kyb.domain.run.result import RunStatus
from kyb.domain.run.verdict import verdict_of

_COLOURS = {"good": "green", "warn": "yellow", "bad": "red", "busy": "blue", "plain": "default"}


def verdict(status: RunStatus, outcome: Outcome | None) -> Text:
    wording = verdict_of(status, outcome)
    return Text(wording.label.upper(), f"bold {_COLOURS[wording.tone]}")
