"""The advisory findings. The quote leads, since code verified it and not the researcher's reading of it."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from kyb.domain.run.finding import Finding
from kyb.domain.run.research import Evidence, PageAccount, Research
from kyb_cli.output import plain
from kyb_cli.views.layout import section


def research_sections(research: Research) -> Iterator[RenderableType]:
    if research.researcher is None:
        return
    who = f"the model {research.model}" if research.researcher == "model" else "the checklist researcher"
    rounds = "1 round" if research.hops == 1 else f"{research.hops} rounds"
    lines = [line for finding in research.findings for line in _finding(finding, research)]
    lines += [line for evidence in research.outside_findings() for line in _evidence(evidence, research)]
    lines = lines or [Text("No evidence.")]
    if research.summary:
        lines.append(plain(f"Summary, in the researcher's unverified words: {research.summary}", "italic"))
    yield section("Research", plain(f"By {who}, in {rounds}.", "dim"), *lines)
    if research.ungrounded:
        claims = (plain(f"{claim.claim} ({claim.reason})") for claim in research.ungrounded)
        yield section("Ungrounded claims: not facts", *claims)
    if research.pages:
        yield section("Pages that name the company or an owner", *map(_page, research.pages))


def _finding(finding: Finding, research: Research) -> Iterator[Text]:
    traits = [finding.category.replace("_", " "), finding.stage, finding.date or "no date"]
    if finding.dismissed:
        traits.append("dismissed for this customer")
    yield plain(f"{finding.id}  {', '.join(traits)}", "bold")
    for evidence in research.evidence_for(finding):
        yield from _evidence(evidence, research)


def _evidence(evidence: Evidence, research: Research) -> Iterator[Text]:
    yield plain(f"“{' '.join(evidence.quote.split())}”", "bold red" if evidence.adverse else "bold")
    yield plain(f"  {evidence.source_url}", "dim")
    if evidence.maybe_namesake:
        yield plain("  It may be about a namesake.", "yellow")
    if evidence in research.overlooked:
        yield plain("  The model did not report this.", "yellow")
    if evidence.own_wording:
        yield plain(f"  Read as (unverified): {evidence.own_wording}", "italic")
    if evidence.added_words:
        yield plain(f"  Not in the quote: {', '.join(evidence.added_words)}", "yellow")


def _page(page: PageAccount) -> Text:
    reader = {"model": ", read by the model", "keywords": ", by keywords only", None: ""}[page.read_by]
    return plain(f"{page.url}: {page.verdict.replace('_', ' ')}{reader}. {page.detail}".strip())
