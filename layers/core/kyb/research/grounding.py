"""A finding becomes evidence only when a stored source bears it out. Nothing here does I/O."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic_core import from_json

from kyb.domain.logs import Calls
from kyb.domain.research import Evidence, Ungrounded
from kyb.research.claims import added_words, objection
from kyb.research.prompt import Finding
from kyb.research.subject import Sentence, Subject
from kyb.research.transcript import Entry

CONTEXT_CHARS = 300

_SIGNIFICANT = re.compile(r"[^\W_][\u0300-\u036f]*|[£€$%]|(?<=\d)[.,](?=\d)")
_MID_WORD = re.compile(r"(?<=[A-Za-z\d])[A-Za-z\d]|(?<=\d)[.,]\d|(?<=\d[.,])\d")


def locate_quote(quote: str, text: str) -> tuple[int, int] | None:
    """Where the quote starts and ends in the text, whitespace, case and typography aside."""
    wanted = "".join(letter for letter, _ in _letters(quote))
    letters = _letters(text)
    for found in re.finditer(
        f"(?={re.escape(wanted)})" if wanted else "(?!)", "".join(it for it, _ in letters)
    ):
        start, end = letters[found.start()][1].start(), letters[found.start() + len(wanted) - 1][1].end()
        # `fined` does not stand in `refined`, nor `£40` in `£40,000`.
        if not _MID_WORD.match(text, start) and not _MID_WORD.match(text, end):
            closing = re.search(r"[^\w\s]{0,3}$", quote.rstrip()[-3:])
            return start, end + (len(closing[0]) if closing and text.startswith(closing[0], end) else 0)
    return None


def quote_stands(quote: str, text: str) -> bool:
    return locate_quote(quote, text) is not None


def ground(finding: Finding, entries: Sequence[Entry], subject: Subject) -> Evidence | Ungrounded:
    """`entries` are all that the finding's author was given."""
    cited = [entry for entry in entries if entry.url == finding.source_url.strip()]
    if not cited:
        return Ungrounded(claim=finding.claim, reason="No tool returned this URL in this run.")
    entry, text = cited[0], source_text(cited)

    def ungrounded(reason: str) -> Ungrounded:
        return Ungrounded(claim=finding.claim, reason=reason, source_url=entry.url)

    if not (span := locate_quote(finding.quote, text)):
        return ungrounded("The quote does not stand in that source.")
    start, end = span
    page = subject.sentences(text)
    quoted = [sentence for sentence in page if sentence.start < end and start < sentence.end]
    ours = [it for it in page if entry.concerns_subject or it.about in ("company", "party")]
    if reason := _stranger(entry, page, quoted) or objection(
        finding.claim, finding.quote, text, ours, quoted, subject
    ):
        return ungrounded(reason)
    return Evidence(
        **finding.model_dump(include={"claim", "adverse", "subject", "date", "stage"}),
        quote=text[start:end],
        source_url=entry.url,
        added_words=added_words(finding.claim, text, subject),
        source=entry.source,
        title=entry.title,
        before=text[max(0, start - CONTEXT_CHARS) : start],
        after=text[end : end + CONTEXT_CHARS],
    )


def source_text(entries: Sequence[Entry]) -> str:
    """All that one URL returned in this run, title first."""
    return "\n".join(dict.fromkeys(part for entry in entries for part in (entry.title, entry.text) if part))


def evidence_stands(evidence: Evidence, calls: Calls, opening_message: str = "") -> bool:
    """Finds the quote again under its URL in the run's logs, or in the transcript's opening `message`."""
    bodies = [*(call.response for call in calls.provider_calls), *(call.result for call in calls.tool_calls)]
    texts = [text for body in (*bodies, opening_message) for text in _texts_under(evidence.source_url, body)]
    # A quote may run on from one stored part into the next, as from a title into its page.
    return all(
        any(quote_stands(line, text) for text in texts)
        for line in [it for it in evidence.quote.split("\n") if _letters(it)] or [""]
    )


def _texts_under(url: str, body: str) -> Iterator[str]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        for row in from_json(body.removeprefix("\ufeff"))["results"]:
            if url in (row.get("url"), row.get("source_url")):
                yield from (row.get(field) or "" for field in ("title", "content", "text"))


def _stranger(entry: Entry, page: Sequence[Sentence], quoted: Sequence[Sentence]) -> str | None:
    """Why the quote may not be about this company, if it may not."""
    if entry.concerns_subject is not None:
        return None if entry.concerns_subject else "The record is of another company."
    if all(sentence.about == "nobody" for sentence in page):
        return "The source names neither the company nor any of its parties."
    if any(sentence.about in ("namesake", "maybe_namesake") for sentence in quoted):
        return "The source may be about a namesake: it gives another country or legal form."
    named_so_far = any(it.about != "nobody" for it in page if it.start < quoted[0].start)
    if named_so_far and all(sentence.about == "nobody" for sentence in quoted):
        return "The quoted sentence says this of somebody else."
    return None


def _letters(text: str) -> list[tuple[str, re.Match[str]]]:
    """Each character that counts, with its place in the text."""
    return [
        (letter, found)
        for found in _SIGNIFICANT.finditer(text)
        for letter in unicodedata.normalize("NFKC", found[0]).casefold()
    ]
