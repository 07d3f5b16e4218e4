"""A finding becomes evidence only when a stored source bears it out. Nothing here does I/O."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from pydantic_core import from_json

from kyb.domain.run.logs import Calls
from kyb.domain.run.research import Evidence, Ungrounded
from kyb.research.claims import added_words, objection, says_the_same
from kyb.research.pages import SourceText, by_address
from kyb.research.prompt import FinalReport, Reported
from kyb.research.subject import Sentence, Subject
from kyb.research.transcript import Transcript

MIN_CONFIDENCE = 0.6
UNSURE = f"The researcher's confidence was under {MIN_CONFIDENCE}."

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
            return start, end
    return None


def grounded_report(
    transcript: Transcript, subject: Subject, more: Sequence[Reported] = ()
) -> tuple[list[Evidence], list[Ungrounded]]:
    report = transcript.ending
    findings = [*(report.findings if isinstance(report, FinalReport) else ()), *more]
    if not findings:
        return [], []
    sources = by_address(transcript.shown, subject)
    verdicts = dict.fromkeys(ground(reported, sources, subject) for reported in findings)
    evidence = [verdict for verdict in verdicts if isinstance(verdict, Evidence)]
    return evidence, [verdict for verdict in verdicts if isinstance(verdict, Ungrounded)]


def locate(
    url: str, quote: str, claim: str, sources: Mapping[str, SourceText]
) -> tuple[SourceText, Sequence[Sentence]] | Ungrounded:
    """The source, and the sentences that the quote touches. `sources` are all that the model was shown."""
    source = sources.get(url.strip())
    if source is None:
        return Ungrounded(claim=claim, reason="No tool returned this URL in this run.")
    span = locate_quote(quote, source.text)
    if quoted := source.touched(*span) if span else []:
        return source, quoted
    return Ungrounded(claim=claim, reason="The quote does not stand in that source.", source_url=source.url)


def ground(reported: Reported, sources: Mapping[str, SourceText], subject: Subject) -> Evidence | Ungrounded:
    found = locate(reported.source_url, reported.quote, reported.claim, sources)
    if isinstance(found, Ungrounded):
        return found
    source, quoted = found
    reason = _stranger(source, quoted) or objection(reported.claim, quoted, source, subject)
    if not reason and reported.confidence < MIN_CONFIDENCE:
        reason = UNSURE
    if reason:
        return Ungrounded(claim=reported.claim, reason=reason, source_url=source.url)
    evidence = source.evidence(quoted, adverse=reported.adverse)
    unverified = reported.model_dump(include={"subject", "date", "stage"})
    if not says_the_same(reported.claim, quoted):
        unverified["unverified_wording"] = reported.claim
        unverified["added_words"] = added_words(reported.claim, quoted, subject)
    return evidence.model_copy(update=unverified)


def evidence_stands(evidence: Evidence, calls: Calls, opening_message: str = "") -> bool:
    """Finds the quote again under its URL in the run's logs, or in the transcript's opening `message`."""
    bodies = [*(call.response for call in calls.provider_calls), *(call.result for call in calls.tool_calls)]
    texts = [text for body in (*bodies, opening_message) for text in _texts_under(evidence.source_url, body)]
    # A quote may run on from one stored part into the next, as from a title into its page.
    return all(
        any(locate_quote(line, text) for text in texts)
        for line in [it for it in evidence.quote.split("\n") if _letters(it)] or [""]
    )


def _texts_under(url: str, body: str) -> Iterator[str]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        for row in from_json(body.removeprefix("\ufeff"))["results"]:
            if url in (row.get("url"), row.get("source_url")):
                yield from (row.get(field) or "" for field in ("title", "content", "raw_content", "text"))


def _stranger(source: SourceText, quoted: Sequence[Sentence]) -> str | None:
    """Why the quote is not about this company, or even a namesake, if it is not."""
    if not source.is_web_page:
        return None if source.entries[0].concerns_subject else "The record is of another company."
    if all(sentence.about == "nobody" for sentence in source.sentences):
        return "The source names neither the company nor any of its parties."
    named_so_far = any(it.about != "nobody" for it in source.sentences if it.start < quoted[0].start)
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
