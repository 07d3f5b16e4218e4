"""What a run's research comes to. It can only add reasons for review."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kyb.domain.finding import FindingSource
from kyb.domain.report import Reason
from kyb.domain.research import Evidence, PageAccount, Research
from kyb.research.accounts import account_for, withheld
from kyb.research.checklist import queries
from kyb.research.grounding import UNSURE, grounded_answer
from kyb.research.page_reading import chosen_sentence, parse_reading
from kyb.research.pages import adverse_sentences, by_address
from kyb.research.passages import Passage
from kyb.research.prompt import Answer
from kyb.research.stories import findings_of
from kyb.research.subject import Subject
from kyb.research.transcript import Transcript, load, no_answer
from kyb.storage.belonging import bound_run
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import FACTS

MAX_MESSAGE_CHARS = 400


def research_outcome(case: CaseFile) -> tuple[Research, tuple[Reason, ...]]:
    transcript = load(case)
    if transcript is None:
        return Research(), (
            Reason(code="research_incomplete", message="Research did not start.", retryable=True),
        )
    return judge(transcript, Subject(bound_run(case).request, case.require(FACTS)))


def judge(transcript: Transcript, subject: Subject) -> tuple[Research, tuple[Reason, ...]]:
    pages = {url: page for url, page in by_address(transcript.pages, subject).items() if page.names_subject}
    readings = {turn.page_url: parse_reading(turn) for turn in transcript.readings}
    reported, ungrounded = grounded_answer(transcript, subject)
    cited = [evidence for evidence in reported if evidence.adverse]

    def passage(evidence: Evidence) -> Passage:
        page = pages.get(evidence.source_url)
        source = FindingSource(
            url=evidence.source_url,
            title=evidence.title,
            quote=evidence.quote,
            published_on=page.published_on if page else None,
        )
        return Passage.of(source, subject, maybe_namesake=evidence.maybe_namesake)

    by_keywords = [page.evidence([it]) for page in pages.values() for it in adverse_sentences(page)]
    by_reading = {
        page.evidence([chosen_sentence(reading, page)]): reading
        for url, page in pages.items()
        if (reading := readings.get(url)) and reading.verdict == "adverse"
    }
    by_model = [passage(evidence) for evidence in cited if not _overlaps(evidence, by_keywords)]
    by_model += [
        replace(passage(evidence), category=reading.category, stage=reading.stage)
        for evidence, reading in by_reading.items()
    ]
    unreported = [evidence for evidence in (*by_keywords, *by_reading) if not _overlaps(evidence, cited)]

    cited_urls = {evidence.source_url for evidence in cited}
    adverse_urls = cited_urls | {evidence.source_url for evidence in unreported}
    accounts = [account_for(page, readings.get(url), adverse_urls, cited_urls) for url, page in pages.items()]
    withheld_urls = dict.fromkeys(url for result in transcript.results for url in result.withheld_urls)

    opening, answer = transcript.opening, transcript.ending
    checklist_arguments = {search.arguments for search in opening.searches}
    research = Research(
        researcher="model" if opening.model else "checklist",
        hops=transcript.hops,
        prompt_version=opening.prompt.version,
        model=opening.model or "checklist",
        searches=queries(transcript.answered),
        checklist_searches=queries(
            (call, result)
            for call, result in transcript.made
            if call.arguments in checklist_arguments and not result.outage
        ),
        summary=answer.summary if isinstance(answer, Answer) else None,
        findings=findings_of([passage(evidence) for evidence in by_keywords], by_model),
        pages=(*accounts, *(withheld(url) for url in withheld_urls if url not in pages)),
        evidence=tuple(reported if opening.model else unreported),
        overlooked=tuple(unreported) if opening.model else (),
        ungrounded=tuple(ungrounded),
        input_tokens=sum(turn.input_tokens for turn in transcript.paid_turns),
        output_tokens=sum(turn.output_tokens for turn in transcript.paid_turns),
    )
    return research, tuple(dict.fromkeys((*_findings(research), *_unread(accounts), *_troubles(transcript))))


def _overlaps(evidence: Evidence, others: Sequence[Evidence]) -> bool:
    return any(it.source_url == evidence.source_url and it.shares_text(evidence.quote) for it in others)


def _findings(research: Research) -> Iterator[Reason]:
    for finding in research.findings:
        count = len(finding.sources)
        says = "A source says" if count == 1 else f"{count} sources tell this story. One says"
        doubt = " It may be about a namesake." if finding.maybe_namesake else ""
        yield Reason(
            code="adverse_finding",
            message=f"{says}: “{_short(finding.quote)}”{doubt}",
            source_url=finding.sources[0].url,
            finding=finding.traits,
        )
    for lead in research.ungrounded:
        yield Reason(
            code="low_confidence_finding" if lead.reason == UNSURE else "ungrounded_finding",
            message=f"Unverified: “{_short(lead.claim)}” {lead.reason}",
            source_url=lead.source_url,
        )


def _unread(accounts: Sequence[PageAccount]) -> Iterator[Reason]:
    for page in accounts:
        if page.verdict == "not_read":
            yield Reason(
                code="page_not_read", message=f"A page names the company. {page.detail}", source_url=page.url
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
