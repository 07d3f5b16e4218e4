"""What the model is told, and the report that it must give."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from kyb.domain.run.finding import Activity
from kyb.domain.run.research import SuggestedAct
from kyb.domain.value import Value

MAX_FINDINGS = 30
MAX_TEXT_CHARS = 2_000

Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS)]


class Prompt(Value):
    version: str
    system: str
    first_turn: str
    first_turn_with_search: str = ""
    question: str = ""
    """The case analyst's first turn, when it is asked something."""
    last_turn: str
    ask_again: str
    page_reading: str = ""
    """Empty in the runs of prompt version 1."""
    website_reading: str = ""
    """Empty before version 3."""


class Reported(Value):
    """A finding as a model reports it, before any check."""

    # A model writes the fields in this order, so it has quoted before it claims.
    source_url: Text
    quote: Text
    claim: Text
    adverse: bool
    confidence: float = Field(ge=0, le=1)
    subject: Text | None = None
    date: Text | None = None
    stage: Text | None = None


class FinalReport(Value):
    summary: Text
    findings: tuple[Reported, ...] = Field(max_length=MAX_FINDINGS)


class _OnConcern(Value):
    """A concern is named by its number. Small models give its code instead."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class Stated(_OnConcern):
    source_url: Text
    quote: Text
    claim: Text = ""
    concern: Text | None = None
    shows: Literal["fact", "bad_news", Activity] = "fact"


class Proposed(_OnConcern):
    concern: Text
    act: SuggestedAct
    why: Text = ""


class CaseReport(Value):
    """The case analyst's answer, before any check."""

    statements: tuple[Stated, ...] = Field(max_length=MAX_FINDINGS)
    suggestions: tuple[Proposed, ...] = Field(max_length=MAX_FINDINGS)
    memo: Text


def current_prompt() -> Prompt:
    return _prompt("kyb.research")


def case_prompt() -> Prompt:
    return _prompt("kyb.research.case")


@cache
def _prompt(package: str) -> Prompt:
    return Prompt.model_validate(tomllib.loads((files(package) / "prompt.toml").read_text("utf-8")))
