"""One real tool round trip, with a run's own prompt, tools and schema. It needs no stack."""

import time
from dataclasses import replace

from kyb.domain.lookup import Missing
from kyb.domain.sources import Probe
from kyb.domain.value import now
from kyb.model import ask, model_failure
from kyb.research.conversation import conversation_of, define
from kyb.research.prompt import current_prompt
from kyb.research.tools import TOOLS
from kyb.research.transcript import Opening, ResearchTurn, ToolResult, Transcript
from kyb.settings import Settings

_TASK = "The company is Quillon Kite Works Ltd. Call web_search once before you answer."
_NOTHING_FOUND = '{"results":[]}'


def round_trip(settings: Settings, key: str | None) -> Missing | None:
    """What went wrong, if anything did. No tool is run: each call is told that nothing was found."""
    opening = Opening(
        model=settings.model,
        prompt=current_prompt(),
        message=_TASK,
        tools=tuple(tool.name for tool in TOOLS),
        definitions=tuple(define(tool) for tool in TOOLS),
        max_hops=1,
        entries=(),
        rejections=(),
        searches=(),
    )
    first = ask(conversation_of(Transcript(opening, [], []), may_call_tools=True), settings, key)
    if not first.calls:
        return first.failure or model_failure("The model answered, but called no tool.")
    results = [
        ToolResult(hop=1, position=position, shown=_NOTHING_FOUND, called_at=now())
        for position in range(len(first.calls))
    ]
    transcript = Transcript(opening, [ResearchTurn(**dict(first), had_tools=True)], results)
    while (ending := transcript.ending) is None:
        turn = ask(conversation_of(transcript, may_call_tools=False), settings, key)
        transcript = replace(transcript, turns=[*transcript.turns, ResearchTurn(**dict(turn))])
    return ending if isinstance(ending, Missing) else None


def probe(settings: Settings, key: str | None) -> Probe:
    started = time.monotonic()
    fault = round_trip(settings, key)
    detail = fault.detail if fault else f"Called a tool and answered in {time.monotonic() - started:.1f} s."
    return Probe(ok=fault is None, detail=detail)
