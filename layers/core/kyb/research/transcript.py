"""The stored record of research or of an investigation. Each step rebuilds the conversation from it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from kyb.domain.lookup import Missing
from kyb.domain.run.logs import GuardRejection
from kyb.domain.value import Value
from kyb.model import ToolDefinition, ToolRequest, Turn, model_failure, parse_reply
from kyb.research.prompt import CaseReport, FinalReport, Prompt
from kyb.storage.folder import Document, Folder

MAX_CALLS_PER_TURN = 6
MAX_REASKS = 2
MAX_UNANSWERED_READINGS = 3


class Citable(Value):
    """The unit that is screened, withheld and cited: a page, a record, a name."""

    source: str
    url: str
    text: str
    title: str | None = None
    excerpt: str | None = None
    """What the researcher sees of a long text."""
    concerns_subject: bool | None = None
    """Whether a record is of the company or one of its parties. None where only the text can tell."""
    published_on: date | None = None
    cut: bool = False
    """Whether the page names the subject, and goes on beyond what was kept of it."""
    link: str | None = None
    """Where a person finds it, if `url` is only a name."""
    is_website: bool = False
    """The company's own, which is read for its business and not as news."""


class Expectation(Value):
    """What a declared website is held against."""

    declared: str
    restricted: dict[str, tuple[str, ...]]
    """Each industry with its words."""


class Opening(Value):
    """What the researcher starts from. It never changes, so every turn's request begins alike."""

    task: Literal["research", "case"] = "research"
    question: str | None = None
    model: str | None
    provider: str = "openai"
    prompt: Prompt
    message: str
    tools: tuple[str, ...]
    definitions: tuple[ToolDefinition, ...] = ()
    """Of those tools, so that a deploy cannot change them in the middle of a run."""
    max_hops: int
    entries: tuple[Citable, ...]
    rejections: tuple[GuardRejection, ...]
    searches: tuple[ToolRequest, ...]
    """The checklist's. They are made whatever the researcher does."""
    expectation: Expectation | None = None
    """Set where there is a website to read."""

    @property
    def report_type(self) -> type[FinalReport] | type[CaseReport]:
        return CaseReport if self.task == "case" else FinalReport

    @property
    def reads_pages(self) -> bool:
        """Whether each page is put to a model by itself."""
        return bool(self.model) and self.task == "research"

    @property
    def first_turn(self) -> str:
        if self.question:
            return self.prompt.question.format(question=self.question)
        return self.prompt.first_turn_with_search if self.searches else self.prompt.first_turn


class ResearchTurn(Turn):
    had_tools: bool = False
    floor: tuple[ToolRequest, ...] = ()
    """On the first turn, the checklist's calls that are not among its own. A model never sees them."""
    page_url: str | None = None
    """Set on a page reading."""
    sentences: tuple[str, ...] = ()
    """The fingerprints of those that a page reading was shown, in the order of their numbers."""

    @property
    def is_hop(self) -> bool:
        return self.had_tools and bool(self.calls)

    @property
    def granted(self) -> tuple[ToolRequest, ...]:
        """Those of the researcher's own calls that are run."""
        return self.calls[:MAX_CALLS_PER_TURN] if self.is_hop else ()

    @property
    def dispatched(self) -> tuple[ToolRequest, ...]:
        """By position."""
        return *self.granted, *self.floor


class ToolResult(Value):
    hop: int
    position: int
    shown: str
    entries: tuple[Citable, ...] = ()
    """Those that passed the guard, in full."""
    rejections: tuple[GuardRejection, ...] = ()
    withheld_urls: tuple[str, ...] = ()
    outage: Missing | None = None
    absence: Missing | None = None
    """Why the tool had nothing, where that is no outage."""
    refused: bool = False
    cut_short: bool = False
    called_at: datetime


OPENING = Document("opening", Opening)
TURN = Document("turn", ResearchTurn)
"""Keyed by its number, from 1. Hops come first, so a hop has its turn's number."""
TOOL_RESULT = Document("tool-result", ToolResult)
"""Keyed by hop and position."""
PAGE_READING = Document("page-reading", ResearchTurn)
"""Keyed by the turns taken before it, and its position in their plan."""
SECOND_READING = Document("second-reading", ResearchTurn)
"""Only the runs of prompt version 1 have one."""


@dataclass(frozen=True)
class Transcript:
    opening: Opening
    turns: list[ResearchTurn]
    results: list[ToolResult]
    readings: Sequence[ResearchTurn] = ()

    @property
    def paid_turns(self) -> list[ResearchTurn]:
        return [*self.turns, *self.readings]

    @property
    def hops(self) -> int:
        return len([turn for turn in self.turns if turn.is_hop])

    @property
    def tokens(self) -> int:
        return sum(turn.tokens for turn in self.paid_turns)

    @property
    def model_gave_out(self) -> bool:
        """While it cannot be reached, each further page would wait as long in vain."""
        unanswered = [turn for turn in self.readings if turn.failure and not turn.tokens]
        return len(unanswered) >= MAX_UNANSWERED_READINGS

    def readings_of(self, url: str) -> list[ResearchTurn]:
        return [reading for reading in self.readings if reading.page_url == url]

    @property
    def ending(self) -> FinalReport | CaseReport | Missing | None:
        """The final report, or why there will be none. None while the loop goes on."""
        if not self.turns or (last := self.turns[-1]).is_hop:
            return None
        if last.failure:
            return last.failure
        if isinstance(report := parse_reply(last.text, self.opening.report_type), FinalReport | CaseReport):
            return report
        if len(self.turns) - self.hops > MAX_REASKS:
            return model_failure(f"The model gave no valid findings in {MAX_REASKS + 1} tries.")
        return None

    @property
    def fetched(self) -> list[Citable]:
        return [*self.opening.entries, *(entry for result in self.results for entry in result.entries)]

    @property
    def pages(self) -> list[Citable]:
        """What was fetched from the web, as opposed to a register."""
        return [entry for entry in self.fetched if entry.concerns_subject is None]

    @property
    def shown(self) -> list[Citable]:
        """The entries whose URL the researcher has seen."""
        parts = [(self.opening.message, self.opening.entries)]
        parts += [(result.shown, result.entries) for _, result in self.answered]
        return [
            entry
            for text, entries in parts
            for entry in entries
            if json.dumps(entry.url, ensure_ascii=False) in text
        ]

    @property
    def answered(self) -> list[tuple[ToolRequest, ToolResult]]:
        """The researcher's own calls, each with its result."""
        return [(call, result) for call, result in self.made if call in self.turns[result.hop - 1].granted]

    @property
    def made(self) -> list[tuple[ToolRequest, ToolResult]]:
        """Every call that has a result, the checklist's searches included."""
        return [(self.turns[result.hop - 1].dispatched[result.position], result) for result in self.results]

    def result(self, hop: int, position: int) -> ToolResult | None:
        return next((it for it in self.results if (it.hop, it.position) == (hop, position)), None)


def load(folder: Folder) -> Transcript | None:
    """None when research never started."""
    opening = folder.get(OPENING)
    if opening is None:
        return None
    readings = folder.all(PAGE_READING if opening.prompt.page_reading else SECOND_READING)
    return Transcript(opening, folder.all(TURN), folder.all(TOOL_RESULT), readings)


def export(folder: Folder) -> dict[str, Any] | None:
    """The prompt and every turn, for the audit bundle. What the tools answered is in the tool-call log."""
    transcript = load(folder)
    if transcript is None:
        return None
    return {
        "format": 1,
        **transcript.opening.model_dump(
            mode="json", include={"model", "prompt", "message", "tools", "max_hops"}
        ),
        "turns": [turn.model_dump(mode="json", exclude={"replay"}) for turn in transcript.paid_turns],
    }
