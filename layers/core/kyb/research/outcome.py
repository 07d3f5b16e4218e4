"""What a run's research comes to. It can only add reasons for review."""

from collections.abc import Iterator, Sequence
from datetime import date

from kyb.domain.customer.dismissal import Dismissal, SeenFinding, dismissal_of
from kyb.domain.lookup import Missing
from kyb.domain.run.finding import Finding, FindingSource
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason, about
from kyb.domain.run.research import Evidence, Research
from kyb.domain.run.result import Facts
from kyb.model import model_failure
from kyb.research.accounts import account_for, withheld
from kyb.research.checklist import WEBSITE_CALL, names_past_the_limit, queries
from kyb.research.figures import amounts
from kyb.research.grounding import UNSURE, grounded_report
from kyb.research.page_reading import answered, chosen_sentence
from kyb.research.pages import adverse_sentences, by_address
from kyb.research.passages import Passage
from kyb.research.prompt import FinalReport, Reported
from kyb.research.stories import findings_of
from kyb.research.subject import Subject
from kyb.research.transcript import Transcript, load
from kyb.research.website import Pointed, activity_findings, is_website_read, pointed_by_reading, website_of
from kyb.storage.belonging import bound_run
from kyb.storage.folder import Folder
from kyb.verification.reasons import outage

MAX_MESSAGE_CHARS = 400
_WEBSITE_SHOWS = {
    "restricted_activity": "a restricted activity",
    "undeclared_activity": "an activity that was not declared",
}


def research_outcome(
    folder: Folder, facts: Facts, dismissals: Sequence[Dismissal]
) -> tuple[Research, tuple[Reason, ...]]:
    transcript = load(folder)
    if transcript is None:
        return Research(), (_incomplete("start", "Research did not start."),)
    run = bound_run(folder)
    subject = Subject(run.request, facts)
    research = judge(transcript, subject, run.created_at.date())
    standing = {finding: dismissal_of(SeenFinding.of(finding), dismissals) for finding in research.findings}
    reasons = (
        *(reason_for(finding, dismissal) for finding, dismissal in standing.items()),
        *_leads(research),
        *_unread(research, transcript),
        *_left_to_keywords(research, transcript, subject),
        *_unread_website(transcript),
        *_unsearched(subject, transcript),
        *troubles(transcript),
    )
    marked = tuple(
        finding.model_copy(update={"dismissed": dismissal is not None})
        for finding, dismissal in standing.items()
    )
    return research.model_copy(update={"findings": marked}), tuple(dict.fromkeys(reasons))


def judge(
    transcript: Transcript,
    subject: Subject,
    today: date,
    bad_news: Sequence[Reported] = (),
    pointed: Sequence[Pointed] = (),
) -> Research:
    """The last two are what the case analyst said of the news and of the website."""
    found = by_address(transcript.pages, subject)
    pages = {url: page for url, page in found.items() if page.names_subject or page.is_cut}
    reported, ungrounded = grounded_report(transcript, subject, bad_news)
    cited = [evidence for evidence in reported if evidence.adverse]

    def passage(evidence: Evidence) -> Passage:
        page = pages.get(evidence.source_url)
        source = FindingSource(
            url=evidence.source_url,
            title=evidence.title,
            quote=evidence.quote,
            sums=tuple(sorted(amounts(evidence.quote))),
            published_on=page.published_on if page else None,
        )
        return Passage.of(source, subject, maybe_namesake=evidence.maybe_namesake)

    by_keywords = [page.evidence([it]) for page in pages.values() for it in adverse_sentences(page)]
    by_reading = {
        page.evidence([chosen_sentence(turn, reading.sentence, page)]): reading
        for page in pages.values()
        for turn, reading in answered(transcript, page)
        if reading.verdict == "adverse"
    }
    # A page is read before the report, and before keywords have seen what later searches add to it.
    known = [*by_keywords, *cited]
    by_reading = {evidence: it for evidence, it in by_reading.items() if not _overlaps(evidence, known)}
    by_model = [passage(evidence) for evidence in cited if not _overlaps(evidence, by_keywords)]
    by_model += [
        passage(evidence)._replace(category=reading.category, stage=reading.stage)
        for evidence, reading in by_reading.items()
    ]
    unreported = [evidence for evidence in (*by_keywords, *by_reading) if not _overlaps(evidence, cited)]

    cited_urls = {evidence.source_url for evidence in cited}
    adverse_urls = cited_urls | {evidence.source_url for evidence in unreported}
    accounts = [account_for(page, transcript, adverse_urls, cited_urls) for page in pages.values()]
    withheld_urls = dict.fromkeys(url for result in transcript.results for url in result.withheld_urls)

    opening, report = transcript.opening, transcript.ending
    activities: dict[Finding, Evidence] = {}
    if opening.expectation and (site := website_of(transcript, subject)):
        pointed = [*pointed, *pointed_by_reading(transcript, site)]
        activities = activity_findings(site, opening.expectation, pointed, today)
    unreported += activities.values()

    checklist_arguments = {search.arguments for search in opening.searches}
    return Research(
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
        searches_cut_short=queries((call, result) for call, result in transcript.made if result.cut_short),
        summary=report.summary if isinstance(report, FinalReport) else None,
        findings=(*findings_of([passage(it) for it in by_keywords], by_model, today), *activities),
        pages=(*accounts, *(withheld(url) for url in withheld_urls if url not in pages)),
        evidence=tuple(reported if opening.model else unreported),
        overlooked=tuple(unreported) if opening.model else (),
        ungrounded=tuple(ungrounded),
        input_tokens=sum(turn.input_tokens for turn in transcript.paid_turns),
        output_tokens=sum(turn.output_tokens for turn in transcript.paid_turns),
    )


def _overlaps(evidence: Evidence, others: Sequence[Evidence]) -> bool:
    return any(it.source_url == evidence.source_url and it.shares_text(evidence.quote) for it in others)


def reason_for(finding: Finding, dismissal: Dismissal | None) -> Reason:
    count = len(finding.sources)
    says = "A source says" if count == 1 else f"{count} sources tell this story. One says"
    code = Code.adverse_finding
    if finding.category in _WEBSITE_SHOWS:
        code, says = Code.website_activity, f"Its website seems to show {_WEBSITE_SHOWS[finding.category]}"
    message = f"{says}: “{_short(finding.quote)}”"
    if finding.maybe_namesake:
        message += " It may be about a namesake."
    if dismissal:
        message += f" It was dismissed on {dismissal.at:%Y-%m-%d}: {_short(dismissal.reason)}"
    return Reason(
        code=Code.finding_dismissed if dismissal else code,
        about=f"{finding.id} {finding.category} {finding.stage}",
        message=message,
        source_url=finding.sources[0].url,
        finding=finding.traits,
    )


def _leads(research: Research) -> Iterator[Reason]:
    for lead in research.ungrounded:
        yield Reason(
            code=Code.low_confidence_finding if lead.reason == UNSURE else Code.ungrounded_finding,
            about=about(lead.source_url, lead.claim),
            message=f"Unverified: “{_short(lead.claim)}” {lead.reason}",
            source_url=lead.source_url,
        )


def _unread(research: Research, transcript: Transcript) -> Iterator[Reason]:
    """A page that the guard withheld has the guard's reason instead."""
    passed_guard = {entry.url for entry in transcript.pages}
    for page in research.pages:
        if page.verdict == "not_read" and page.url in passed_guard:
            yield Reason(
                code=Code.page_not_read,
                about=about(page.url),
                message=f"A page names the company. {page.detail}",
                source_url=page.url,
            )


def _left_to_keywords(research: Research, transcript: Transcript, subject: Subject) -> Iterator[Reason]:
    """Keywords miss what is told in everyday words, so they cannot stand in for the model."""
    if not (transcript.opening.reads_pages and isinstance(transcript.ending, FinalReport)):
        return
    urls = [it.url for it in research.pages if (it.verdict, it.read_by) == ("not_adverse", "keywords")]
    if (site := website_of(transcript, subject)) and not is_website_read(transcript, site):
        urls.append(site.url)
    if urls:
        failures = (reading.failure.detail for reading in transcript.readings if reading.failure)
        cause = next(failures, "It gave no valid answer, or KYB_MAX_RUN_TOKENS left no room to ask.")
        yield Reason(
            code=Code.research_incomplete,
            about=about(sorted(urls)),
            message=f"Pages about the company that the model did not read: {len(urls)}. {cause}",
            source_url=urls[0],
            retryable=True,
        )


def _unread_website(transcript: Transcript) -> Iterator[Reason]:
    for call, result in transcript.made:
        if call.tool == WEBSITE_CALL.tool and result.absence:
            message = f"The declared website was not read. {result.absence.detail}"
            yield Reason(code=Code.website_not_read, about="website", message=message)
        elif call.tool == WEBSITE_CALL.tool and any(entry.cut for entry in result.entries):
            message = "The declared website's page is too long, and its end was not read."
            yield Reason(code=Code.website_not_read, about="website", message=message)


def _unsearched(subject: Subject, transcript: Transcript) -> Iterator[Reason]:
    if transcript.opening.searches and (names := names_past_the_limit(subject)):
        message = f"The limit on searches was reached before these names: {_short(_listed(names))}."
        yield _incomplete(about(names), message, retryable=False)


def troubles(transcript: Transcript) -> Iterator[Reason]:
    results = transcript.results
    if rejections := [
        *transcript.opening.rejections,
        *(it for result in results for it in result.rejections),
    ]:
        codes = _listed([f"{rejection.code} ({rejection.rule})" for rejection in rejections])
        yield Reason(
            code=Code.guard_rejection,
            about=about(sorted({(it.code, it.rule) for it in rejections})),
            message=f"The guard withheld text: {codes}.",
        )
    for result in results:
        if result.outage:
            yield outage(result.outage)
    if len(results) < sum(len(turn.dispatched) for turn in transcript.turns):
        yield _incomplete("tool", "A tool call did not finish.")
    ending = transcript.ending or model_failure("Research stopped before it had an answer.")
    if isinstance(ending, Missing):
        yield _incomplete("ending", ending.detail, retryable=ending.retryable)


def _incomplete(about: str, message: str, *, retryable: bool = True) -> Reason:
    return Reason(code=Code.research_incomplete, about=about, message=message, retryable=retryable)


def _listed(items: Sequence[str]) -> str:
    return ", ".join(dict.fromkeys(items))


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_MESSAGE_CHARS else f"{line[:MAX_MESSAGE_CHARS]}…"
