"""The researcher that needs no model. It also runs beneath a model, so that a model cannot hide bad news."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence

from kyb.domain.legal_forms import split_legal_form, words
from kyb.research.grounding import source_text
from kyb.research.prompt import MAX_FINDINGS, MAX_TEXT_CHARS, Answer, Finding
from kyb.research.reading import read
from kyb.research.subject import Subject
from kyb.research.transcript import Call, Entry, Transcript, Turn

MAX_SEARCHES = 3
MAX_QUOTES_PER_PAGE = 2
_TERMS = "fraud OR fined OR convicted OR investigation OR sanctions OR bribery OR laundering OR insolvency"


def searches(subject: Subject) -> tuple[Call, ...]:
    """One for the registered name, then for other names that differ by more than a legal form."""
    distinct: dict[tuple[str, ...], str] = {}
    for name in subject.names:
        distinct.setdefault(split_legal_form(name)[0], name[:250].replace('"', ""))
    queries = [f'"{name}" {_TERMS}' for name in distinct.values()][:MAX_SEARCHES]
    return tuple(
        Call(id=f"search-{number}", tool="web_search", arguments=json.dumps({"query": query}))
        for number, query in enumerate(queries, 1)
    )


def searches_left_out(transcript: Transcript) -> tuple[Call, ...]:
    """The checklist's searches for which the researcher made none as good: the name, with an adverse term."""
    # A researcher that tried to send out hostile text has put the run in review, and nothing more is sent.
    if any(result.refused and result.rejections for result in transcript.results):
        return ()
    made = queries_made(transcript)
    queries = [" ".join(words(query)) for query in made]

    def was_made(search: Call) -> bool:
        name = _query(search).split('"')[1]
        core = " ".join(split_legal_form(name)[0]) or " ".join(words(name))
        rests = [query.replace(core, "") for query in queries if core in query]
        return any(read(rest).topics or re.search("adverse|negative news", rest) for rest in rests)

    return tuple(
        search for search in transcript.opening.searches if not (_query(search) in made or was_made(search))
    )


def queries_made(transcript: Transcript) -> list[str]:
    """The researcher's own web searches."""
    return [
        _query(call)
        for call, result in transcript.answered
        if call.tool == "web_search" and not result.refused
    ]


def _query(search: Call) -> str:
    return str(json.loads(search.arguments)["query"])


def checklist_turn(transcript: Transcript, subject: Subject, *, has_tools: bool) -> Turn:
    if has_tools and not transcript.turns:
        report = Call(id="report", tool="verification_report", arguments="{}")
        return Turn(calls=(report, *transcript.opening.searches))
    entries = transcript.shown
    findings = adverse_findings(entries, subject)
    pages = len({entry.url for entry in entries if entry.concerns_subject is None})
    summary = f"Web pages read: {pages}. Sentences naming the company beside adverse terms: {len(findings)}."
    if not transcript.opening.searches:
        summary = "Web search is off, so adverse media was not searched."
    return Turn(text=Answer(summary=summary, findings=findings).model_dump_json())


def adverse_findings(entries: Sequence[Entry], subject: Subject) -> tuple[Finding, ...]:
    """From web pages alone: what registers state is already in the report."""
    pages: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.concerns_subject is None and len(entry.url) <= MAX_TEXT_CHARS:
            pages.setdefault(entry.url, []).append(entry)
    return tuple(
        Finding(source_url=url, quote=sentence, claim=sentence, adverse=True, confidence=1)
        for url, page in pages.items()
        for sentence in _best(list(_adverse_sentences(source_text(page), subject)), page[0].title)
    )[:MAX_FINDINGS]


def _adverse_sentences(text: str, subject: Subject) -> Iterator[str]:
    sentences = subject.sentences(text)
    # People have many namesakes, so one counts only on a page that also names the company.
    names_company = any(sentence.about == "company" for sentence in sentences)
    wanted = ("company", "maybe_namesake", "party") if names_company else ("maybe_namesake",)
    for sentence in sentences:
        if sentence.refers and sentence.about in wanted and read(sentence.words).is_adverse:
            yield textwrap.shorten(text[sentence.start : sentence.end], MAX_TEXT_CHARS, placeholder="")


def _best(sentences: list[str], title: str | None) -> list[str]:
    """A headline mostly repeats its page."""
    return ([sentence for sentence in sentences if sentence != title] or sentences)[:MAX_QUOTES_PER_PAGE]
