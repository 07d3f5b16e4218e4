"""A run's verdict as people read it, the same in a terminal, in the console and in a dossier."""

from typing import Literal, NamedTuple

from kyb.domain.run.policy import Outcome
from kyb.domain.run.result import RunStatus

Tone = Literal["good", "warn", "bad", "busy", "plain"]


class Wording(NamedTuple):
    code: str
    headline: str
    tone: Tone

    @property
    def label(self) -> str:
        return self.code.replace("_", " ").capitalize()


_WORDINGS = (
    Wording("clear", "Clear", "good"),
    Wording("request_information", "More information needed", "warn"),
    Wording("review", "Review required", "bad"),
    Wording("needs_input", "Choose the company", "warn"),
    Wording("failed", "The run failed: nothing here is clear", "bad"),
    Wording("queued", "Not finished", "busy"),
    Wording("running", "Not finished", "busy"),
)


def verdict_of(status: RunStatus, outcome: Outcome | None) -> Wording:
    """Only a completed run may lead with its outcome."""
    code = outcome if status == "completed" and outcome else status
    return next(wording for wording in _WORDINGS if wording.code == code)
