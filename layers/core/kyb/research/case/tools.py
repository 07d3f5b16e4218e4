"""The tools that are bound to one customer. They read its frozen case file, and no argument names another."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from kyb.documents import stored
from kyb.domain.customer.investigation import CaseFile
from kyb.domain.run.result import Facts, Setup
from kyb.domain.run.screening import Hit
from kyb.research.tool import Arguments, Found, Refused, Tool, Workbench
from kyb.research.tools import offered
from kyb.research.tools.facts import VERIFICATION_REPORT, owner_entries
from kyb.research.tools.records import line
from kyb.research.tools.website import READ_WEBSITE
from kyb.research.transcript import Citable

PART_CHARS = 3_000
MAX_LINE_CHARS = 1_000


class OfConcern(Arguments):
    concern: int


class OfDocument(Arguments):
    document: int
    part: int = Field(ge=1)


def own_entry(name: str, text: str, link: str | None, title: str | None = None) -> Citable:
    """Under a short address, which a model can copy. `link` is where a person finds it."""
    one_line = " ".join(text.split())[:MAX_LINE_CHARS]
    return Citable(
        source="case", url=f"case:{name}", text=one_line, title=title, link=link, concerns_subject=True
    )


def concern_entries(case: CaseFile) -> Iterator[Citable]:
    for number, it in enumerate(case.brief.suggestions, 1):
        words = ("",) if it.code in case.hidden_codes else (it.message, *it.facts_against)
        facts = (f"Concern {number}, {it.code}. {words[0]}", *words[1:], f"Code suggests: {it.act}.")
        yield from (own_entry(str(number), fact, f"/v1/runs/{it.run_id}") for fact in facts)


def _hit(bench: Workbench, arguments: OfConcern) -> Found:
    case, number = bench.require_case(), arguments.concern
    suggestion = dict(enumerate(case.brief.suggestions, 1)).get(number)
    hit = case.hits.get(str(suggestion and suggestion.hit_id))
    if suggestion is None or hit is None:
        raise Refused("that is not the number of a concern about a hit.")
    run = f"/v1/runs/{suggestion.run_id}"
    compared = (*suggestion.facts_for, *suggestion.facts_against, *_known_of_party(hit, bench.facts))
    listed = (f"Listed {field.replace('_', ' ')}: {_flat(value)}" for field, value in hit.entry.items())
    return Found(
        [
            *(own_entry(f"{number}/party", text, run) for text in compared),
            *(own_entry(f"{number}/entry", text, hit.url or run) for text in (*listed, *hit.grounds)),
        ]
    )


def _known_of_party(hit: Hit, facts: Facts) -> Iterator[str]:
    for party in (*facts.officers, *facts.ownership.associates, *facts.ownership.parties):
        if party.id == hit.party:
            details = party.model_dump(mode="json", exclude={"id", "iban"}, exclude_defaults=True)
            yield f"The party: {_flat(details)}"
    yield from (entry.text for entry in owner_entries(facts) if hit.party_name in entry.text)


def _flat(value: Any) -> str:
    if isinstance(value, dict):
        return line(*(f"{field.replace('_', ' ')} {_flat(part)}" for field, part in value.items() if part))
    return line(*map(_flat, value)) if isinstance(value, list) else str(value)


def _timeline(bench: Workbench, _: Arguments) -> Found:
    case = bench.require_case()
    link = f"/v1/customers/{case.brief.customer_id}"
    return Found([own_entry("timeline", text, link) for text in reversed(case.timeline)])


def _document(bench: Workbench, arguments: OfDocument) -> Found:
    case, number = bench.require_case(), arguments.document
    document = dict(enumerate(case.documents, 1)).get(number)
    if document is None:
        raise Refused("there is no document with that number.")
    text = stored.load(case.brief.customer_id, document, "").text
    parts = -(-len(text) // PART_CHARS)
    if arguments.part > parts:
        raise Refused(f"it has {parts} parts.")
    # With its neighbours, so that the guard sees an order, and a quote a sentence, that lies across the cut.
    start, end = (arguments.part - 1) * PART_CHARS, arguments.part * PART_CHARS
    link = f"/v1/customers/{case.brief.customer_id}/documents/{document.document_id}"
    around = {"text": text[max(0, start - MAX_LINE_CHARS) : end + MAX_LINE_CHARS], "excerpt": text[start:end]}
    entry = own_entry(f"document/{number}", "", link, document.name).model_copy(update=around)
    return Found([entry], f"Part {arguments.part} of {parts}.")


LIST_CONCERNS = Tool(
    "list_concerns",
    "All open concerns.",
    Arguments,
    lambda bench, _: Found(list(concern_entries(bench.require_case()))),
)
GET_HIT = Tool(
    "get_hit", "A concern's whole list entry, beside all that is known of the party.", OfConcern, _hit
)
GET_TIMELINE = Tool(
    "get_timeline", "The customer's history and analysts' notes, newest first.", Arguments, _timeline
)
READ_DOCUMENT = Tool(
    "read_document", "A part of a document that was sent, from part 1.", OfDocument, _document
)


def case_tools(case: CaseFile, setup: Setup, website: str | None) -> tuple[Tool[Any], ...]:
    """Those that vary come last, so that a provider can cache the rest from one case to the next."""
    shared = (tool for tool in offered("case-analyst", setup.sources) if tool is not VERIFICATION_REPORT)
    only_with: dict[Tool[Any], object] = {
        GET_HIT: case.hits,
        READ_DOCUMENT: case.documents,
        READ_WEBSITE: website and READ_WEBSITE.source in setup.sources,
    }
    return *shared, LIST_CONCERNS, GET_TIMELINE, *(tool for tool, is_on in only_with.items() if is_on)
