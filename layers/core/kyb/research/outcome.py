"""What a run's research comes to. It can only add reasons for review."""

from collections.abc import Iterator, Sequence

from kyb.domain.report import Reason
from kyb.domain.research import Evidence, Research, Ungrounded
from kyb.research.checklist import adverse_findings, queries_made
from kyb.research.grounding import ground
from kyb.research.prompt import Answer
from kyb.research.second_reading import rejected
from kyb.research.subject import Subject
from kyb.research.transcript import Transcript, load, no_answer
from kyb.storage.belonging import bound_run
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import FACTS

MIN_CONFIDENCE = 0.6
MAX_MESSAGE_CHARS = 400
_OVERRULED = "On a second reading, the model found that the quote does not bear this out."
_UNSURE = f"The researcher's confidence was under {MIN_CONFIDENCE}."


def research_outcome(case: CaseFile) -> tuple[Research, tuple[Reason, ...]]:
    transcript = load(case)
    if transcript is None:
        return Research(), (
            Reason(code="research_incomplete", message="Research did not start.", retryable=True),
        )
    return judge(transcript, Subject(bound_run(case).request, case.require(FACTS)))


def judge(transcript: Transcript, subject: Subject) -> tuple[Research, tuple[Reason, ...]]:
    answer = transcript.ending if isinstance(transcript.ending, Answer) else None
    shown, fetched = transcript.shown, transcript.fetched
    overruled = rejected(transcript, subject)
    reported: list[Evidence | Ungrounded] = []
    for finding in answer.findings if answer else ():
        verdict = ground(finding, shown, subject)
        if verdict in overruled:
            verdict = Ungrounded(claim=verdict.claim, reason=_OVERRULED, source_url=verdict.source_url)
        elif isinstance(verdict, Evidence) and finding.confidence < MIN_CONFIDENCE:
            verdict = Ungrounded(claim=verdict.claim, reason=_UNSURE, source_url=verdict.source_url)
        reported.append(verdict)
    cited = {it.source_url for it in reported if isinstance(it, Evidence) and it.adverse}
    unreported = [entry for entry in fetched if entry.url not in cited]
    floor = [ground(finding, fetched, subject) for finding in adverse_findings(unreported, subject)]
    research = Research(
        researcher="model" if transcript.opening.model else "checklist",
        hops=transcript.hops,
        prompt_version=transcript.opening.prompt.version,
        model=transcript.opening.model or "checklist",
        searches=tuple(queries_made(transcript)),
        summary=answer.summary if answer else None,
        evidence=tuple(dict.fromkeys(it for it in reported if isinstance(it, Evidence))),
        overlooked=tuple(it for it in floor if isinstance(it, Evidence)),
        ungrounded=tuple(dict.fromkeys(it for it in (*reported, *floor) if isinstance(it, Ungrounded))),
        input_tokens=sum(turn.input_tokens for turn in transcript.paid_turns),
        output_tokens=sum(turn.output_tokens for turn in transcript.paid_turns),
    )
    return research, tuple(dict.fromkeys((*_findings(research), *_troubles(transcript))))


def _findings(research: Research) -> Iterator[Reason]:
    for evidence in (*research.evidence, *research.overlooked):
        if evidence.adverse:
            message = f"A source says: “{_short(evidence.quote)}”"
            yield Reason(code="adverse_finding", message=message, source_url=evidence.source_url)
    for lead in research.ungrounded:
        yield Reason(
            code="low_confidence_finding" if lead.reason == _UNSURE else "ungrounded_finding",
            message=f"Unverified: “{_short(lead.claim)}” {lead.reason}",
            source_url=lead.source_url,
        )


def _troubles(transcript: Transcript) -> Iterator[Reason]:
    results = transcript.results
    if rejections := [
        *transcript.opening.rejections,
        *(it for result in results for it in result.rejections),
    ]:
        codes = _listed([f"{rejection.code} ({rejection.rule})" for rejection in rejections])
        yield Reason(code="guard_rejection", message=f"The guard withheld text: {codes}.")
    for result in results:
        if result.outage:
            yield Reason(code="source_unavailable", message=result.outage.detail, retryable=True)
    if len(results) < sum(len(turn.dispatched) for turn in transcript.turns):
        yield Reason(code="research_incomplete", message="A tool call did not finish.", retryable=True)
    ending = transcript.ending or no_answer("Research stopped before it had an answer.")
    if not isinstance(ending, Answer):
        yield Reason(code="research_incomplete", message=ending.detail, retryable=ending.retryable)


def _listed(items: Sequence[str]) -> str:
    return ", ".join(dict.fromkeys(items))


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_MESSAGE_CHARS else f"{line[:MAX_MESSAGE_CHARS]}…"
