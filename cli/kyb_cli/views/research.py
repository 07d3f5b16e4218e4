"""The advisory findings. The quote leads, since code verified it and not the researcher's reading of it."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from kyb.domain.research import Evidence, Research
from kyb_cli.output import plain
from kyb_cli.views.layout import section


def research_sections(research: Research) -> Iterator[RenderableType]:
    if research.researcher is None:
        return
    who = f"the model {research.model}" if research.researcher == "model" else "the checklist researcher"
    lines = [line for evidence in research.evidence for line in _evidence(evidence)] or [Text("No evidence.")]
    if research.summary:
        lines.append(plain(f"Summary, in the researcher's unverified words: {research.summary}", "italic"))
    yield section(
        "Research", plain(f"By {who}, in {research.hops} round{'s' * (research.hops != 1)}.", "dim"), *lines
    )
    if research.overlooked:
        quotes = (line for evidence in research.overlooked for line in _evidence(evidence))
        yield section("Adverse passages that the model did not report", *quotes)
    if research.ungrounded:
        claims = (plain(f"{claim.claim} ({claim.reason})") for claim in research.ungrounded)
        yield section("Ungrounded claims: not facts", *claims)


def _evidence(evidence: Evidence) -> Iterator[Text]:
    yield plain(f"“{' '.join(evidence.quote.split())}”", "bold red" if evidence.adverse else "bold")
    yield plain(f"  {evidence.source_url}", "dim")
    if evidence.claim != evidence.quote:
        yield plain(f"  Read as (unverified): {evidence.claim}", "italic")
    if evidence.added_words:
        yield plain(f"  Not in the source: {', '.join(evidence.added_words)}", "yellow")
