"""What the case analyst's answer comes to, once code has checked each part of it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from kyb.domain.brief.checks import SETTLING, objection
from kyb.domain.customer.investigation import Investigation, Statement, Suggestion
from kyb.domain.run.research import Ungrounded
from kyb.guard import flag
from kyb.research import claims
from kyb.research.grounding import locate
from kyb.research.outcome import judge, troubles
from kyb.research.pages import SourceText, by_address
from kyb.research.prompt import CaseReport, Proposed, Reported, Stated
from kyb.research.subject import Subject
from kyb.research.transcript import Transcript
from kyb.research.website import Pointed

MAX_LOOK_CHARS = 200


def case_outcome(begun: Investigation, transcript: Transcript, subject: Subject) -> Investigation:
    """`begun` is code's brief, which stands wherever the model gave nothing that passes."""
    ending = transcript.ending
    report = ending if isinstance(ending, CaseReport) else CaseReport(statements=(), suggestions=(), memo="")
    sources = by_address(transcript.shown, subject)
    numbered = _by_number_or_code(begun.suggestions)
    checked = [_statement(stated, sources, numbered, subject, begun.run_id) for stated in report.statements]
    statements = [it for it in dict.fromkeys(checked) if isinstance(it, Statement)]
    grounded = [
        said for said, it in zip(report.statements, checked, strict=True) if isinstance(it, Statement)
    ]
    problems = list(troubles(transcript))
    offered = () if begun.question else report.suggestions
    further = [
        it
        for said, it in zip(report.statements, checked, strict=True)
        if isinstance(it, Statement) and not _quotes_a_concern(said)
    ]
    vetted = [
        _suggestion(it, numbered, further if it.act in SETTLING else statements, saw_all=not problems)
        for it in offered
    ]
    ungrounded = [it for it in dict.fromkeys((*checked, *vetted)) if isinstance(it, Ungrounded)]
    chosen = {it.matter: it for it in vetted if isinstance(it, Suggestion)}

    bad_news, pointed = list(_bad_news(grounded, sources)), list(_on_website(grounded, sources))
    written: dict[str, object] = {
        "status": "completed" if isinstance(ending, CaseReport) else "incomplete",
        "prompt_version": transcript.opening.prompt.version,
        "statements": tuple(statements),
        "ungrounded": tuple(ungrounded),
        "suggestions": tuple(chosen.get(it.matter, it) for it in begun.suggestions),
        "findings": judge(transcript, subject, begun.created_at.date(), bad_news, pointed).findings,
        "looked_at": tuple(_looks(transcript)),
        "problems": tuple(dict.fromkeys(reason.message for reason in problems)),
        "hops": transcript.hops,
        "tokens": transcript.tokens,
    }
    memo = _own_words(report.memo)
    if begun.question:
        written |= {"suggestions": (), "decision": None, "memo": memo or "", "memo_by": "model"}
    elif memo and statements and not (ungrounded or problems):
        # A model that was caught out, or was kept from something, drafts no decision.
        written |= {"memo": memo, "memo_by": "model"}
    return begun.model_copy(update=written)


def _by_number_or_code(suggestions: Sequence[Suggestion]) -> dict[str, Suggestion]:
    """A code will do where only one concern has it."""
    codes = Counter(it.code for it in suggestions)
    by_code = {it.code: it for it in suggestions if codes[it.code] == 1}
    return by_code | {str(number): it for number, it in enumerate(suggestions, 1)}


def _quotes_a_concern(stated: Stated) -> bool:
    """kyb's own wording of a concern is no ground for settling it."""
    return re.fullmatch(r"case:\d+", stated.source_url.strip()) is not None


def _statement(
    stated: Stated,
    sources: Mapping[str, SourceText],
    numbered: Mapping[str, Suggestion],
    subject: Subject,
    run_id: str,
) -> Statement | Ungrounded:
    claim = stated.claim or stated.quote
    found = locate(stated.source_url, stated.quote, claim, sources)
    if isinstance(found, Ungrounded):
        source = sources.get(str(found.source_url))
        return found.model_copy(update={"source_url": source and source.link})
    source, quoted = found
    quoted = source.whole_lines(quoted)
    if reason := claims.objection(claim, quoted, source, subject):
        return Ungrounded(claim=claim, reason=reason, source_url=source.link)
    about = numbered.get(stated.concern or "")
    return Statement(
        quote=source.evidence(quoted).quote,
        # What has no page of its own is in the run's result.
        source=f"/v1/runs/{run_id}" if source.link.startswith("urn:") else source.link,
        title=source.title,
        unverified_wording=None if claims.says_the_same(claim, quoted) else _own_words(stated.claim),
        concern=about.concern if about else None,
        by="model",
    )


def _suggestion(
    proposed: Proposed, numbered: Mapping[str, Suggestion], statements: Sequence[Statement], *, saw_all: bool
) -> Suggestion | Ungrounded:
    claim = f"Suggested “{proposed.act}” for concern {proposed.concern}."
    by_code = numbered.get(proposed.concern)
    if by_code is None:
        return Ungrounded(claim=claim, reason="There is no such concern.")
    own = {"by": "model", "unverified_wording": _own_words(proposed.why)}
    if proposed.act == by_code.act:
        return by_code.model_copy(update=own)
    quotes = tuple(f"{it.source} says: “{it.quote}”" for it in statements if it.concern == by_code.concern)
    reason = objection(by_code, proposed.act)
    if not (reason or quotes):
        reason = "No verified quote supports it."
    if not (reason or saw_all) and proposed.act in SETTLING:
        reason = "Something was withheld from the model, or did not answer."
    if reason:
        return Ungrounded(claim=claim, reason=reason)
    return by_code.model_copy(update=own | {"act": proposed.act, "grounds": quotes[:3]})


def _bad_news(grounded: Sequence[Stated], sources: Mapping[str, SourceText]) -> Iterator[Reported]:
    """Of web pages alone: what the case file holds is in the case already."""
    for it in grounded:
        if it.shows == "bad_news" and sources[it.source_url.strip()].is_web_page:
            yield Reported(
                source_url=it.source_url, quote=it.quote, claim=it.quote, adverse=True, confidence=1
            )


def _on_website(grounded: Sequence[Stated], sources: Mapping[str, SourceText]) -> Iterator[Pointed]:
    for it in grounded:
        found = locate(it.source_url, it.quote, it.claim, sources)
        if (
            it.shows != "fact"
            and it.shows != "bad_news"
            and isinstance(found, tuple)
            and found[0].entries[0].is_website
        ):
            yield it.shows, found[1]


def _looks(transcript: Transcript) -> Iterator[str]:
    """The model's own calls. Keywords read the website beneath it, and it never sees that."""
    for call, result in transcript.answered:
        arguments = call.read_arguments()
        if not result.refused and isinstance(arguments, dict):
            given = ", ".join(str(value) for value in arguments.values() if value is not None)
            missing = result.outage or result.absence
            yield f"{call.tool}({given[:MAX_LOOK_CHARS]})" + (f": {missing.detail}" if missing else "")


def _own_words(text: str) -> str | None:
    """The guard reads what the model writes too, since another model may read that in turn."""
    return text.strip() if text.strip() and not flag(text) else None
