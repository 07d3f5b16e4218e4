"""The checklist's searches, which are made in every run, and its turn when there is no model to take it."""

import json
from collections.abc import Iterable

from kyb.domain.identity.legal_forms import split_legal_form
from kyb.model import ToolRequest, Turn
from kyb.research.prompt import FinalReport
from kyb.research.subject import Subject
from kyb.research.transcript import Opening, ResearchTurn, ToolResult, Transcript
from kyb.research.vocabulary import english_search_terms, local_search_terms

MAX_NAMES = 6
MAX_OWNERS = 6
MAX_NAME_CHARS = 250
WEBSITE_CALL = ToolRequest(id="website", tool="read_website", arguments="{}")


def searches(subject: Subject) -> tuple[ToolRequest, ...]:
    """The company's names and its beneficial owners in English, and both again in the country's language."""
    names, owners = _distinct_names(subject)[:MAX_NAMES], subject.owners[:MAX_OWNERS]
    queries = [_query(name, english_search_terms()) for name in (*names, *owners)]
    if local_terms := local_search_terms(subject.country):
        queries += [_query(name, local_terms) for name in (names[0], *owners)]
    return tuple(
        ToolRequest(id=f"search-{number}", tool="web_search", arguments=json.dumps({"query": query}))
        for number, query in enumerate(queries, 1)
    )


def names_past_the_limit(subject: Subject) -> list[str]:
    return [*_distinct_names(subject)[MAX_NAMES:], *subject.beneficial_owners[MAX_OWNERS:]]


def _distinct_names(subject: Subject) -> list[str]:
    distinct: dict[tuple[str, ...], str] = {}
    for name in subject.names:
        distinct.setdefault(split_legal_form(name)[0], name)
    return list(distinct.values())


def calls_left_out(opening: Opening, turn: ResearchTurn) -> tuple[ToolRequest, ...]:
    """Only the very same search takes the place of one, since a narrower one could hide bad news."""
    made = {(call.tool, call.arguments) for call in turn.granted}
    website = [WEBSITE_CALL] if opening.expectation and not opening.question else []
    return tuple(call for call in (*opening.searches, *website) if (call.tool, call.arguments) not in made)


def queries(made: Iterable[tuple[ToolRequest, ToolResult]]) -> tuple[str, ...]:
    searched = (call for call, result in made if call.tool == "web_search" and not result.refused)
    return tuple(str(json.loads(call.arguments)["query"]) for call in searched)


def checklist_turn(transcript: Transcript, *, has_tools: bool) -> Turn:
    """It reports nothing: keywords read the pages when the run concludes, with or without a model."""
    if has_tools and not transcript.turns:
        report = ToolRequest(id="report", tool="verification_report", arguments="{}")
        return Turn(calls=(report, *transcript.opening.searches))
    summary = f"Web pages read by keywords: {len({entry.url for entry in transcript.pages})}."
    if not transcript.opening.searches:
        summary = "Web search is off, so adverse media was not searched."
    return Turn(text=FinalReport(summary=summary, findings=()).model_dump_json())


def _query(name: str, terms: str) -> str:
    quoted = name[:MAX_NAME_CHARS].replace('"', "")
    return f'"{quoted}" {terms}'
