"""The advisory half of a result."""

from typing import Literal

from kyb.domain.run.finding import Finding
from kyb.domain.value import Value

PageVerdict = Literal["adverse", "not_adverse", "namesake", "not_read"]
SuggestedAct = Literal[
    "clear",
    "dismiss",
    "accept",
    "review",
    "rerun",
    "choose",
    "verify",
    "ask",
    "escalate",
    "confirm",
    "reject",
]
"""`review` suggests nothing: the facts leave it to a person's judgement."""


class Evidence(Value):
    """A quote that code found in a stored source."""

    claim: str
    """What the source is known to say. That is the quote itself, never a rewording of it."""
    quote: str
    """Whole sentences, as the source wrote them."""
    source_url: str
    adverse: bool
    maybe_namesake: bool = False
    unverified_wording: str | None = None
    """The researcher's own claim, where it differs from the quote. Code cannot tell if it is fair."""
    added_words: tuple[str, ...] = ()
    """The researcher's words that the quote does not use."""
    source: str | None = None
    title: str | None = None
    before: str = ""
    after: str = ""
    """The source's text on either side of the quote."""
    subject: str | None = None
    date: str | None = None
    stage: str | None = None
    """These three are the researcher's, unverified."""

    def shares_text(self, quote: str) -> bool:
        return quote in self.quote or self.quote in quote

    @property
    def own_wording(self) -> str | None:
        """The results of prompt version 1 keep it in `claim`."""
        return self.unverified_wording or (self.claim if self.claim != self.quote else None)


class Ungrounded(Value):
    claim: str
    reason: str
    source_url: str | None = None
    """Set only when a tool returned it, so that an invented address never becomes a link."""


class PageAccount(Value):
    """What became of a web page that names the company or a beneficial owner."""

    url: str
    title: str | None = None
    verdict: PageVerdict
    read_by: Literal["model", "keywords"] | None = None
    """`keywords` means that nothing else read it, and None that nothing did."""
    detail: str = ""


class Research(Value):
    researcher: Literal["model", "checklist"] | None = None
    """None when research did not start."""
    hops: int = 0
    prompt_version: str | None = None
    model: str | None = None
    searches: tuple[str, ...] = ()
    """The web searches that the researcher itself made, from the log."""
    checklist_searches: tuple[str, ...] = ()
    """The checklist's searches that were answered. They are made beneath a model too."""
    searches_cut_short: tuple[str, ...] = ()
    """Those that gave as many pages as a search can, of which the last may still be about the company."""
    summary: str | None = None
    """The researcher's own words, unverified."""
    findings: tuple[Finding, ...] = ()
    """The adverse quotes of `evidence` and `overlooked`, grouped into stories."""
    pages: tuple[PageAccount, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    overlooked: tuple[Evidence, ...] = ()
    """Adverse quotes that the model did not report, found by the checklist or by a reading of the page."""
    ungrounded: tuple[Ungrounded, ...] = ()
    input_tokens: int = 0
    output_tokens: int = 0

    def finding(self, finding_id: str) -> Finding | None:
        return next((finding for finding in self.findings if finding.id == finding_id), None)

    def evidence_for(self, finding: Finding) -> list[Evidence]:
        """In the order of its sources."""
        adverse = [evidence for evidence in (*self.evidence, *self.overlooked) if evidence.adverse]
        return [
            evidence
            for source in finding.sources
            for evidence in adverse
            if evidence.source_url == source.url and any(evidence.shares_text(it) for it in source.quotes)
        ]

    def outside_findings(self) -> list[Evidence]:
        """What is not adverse, and all the evidence of a result that was stored without findings."""
        grouped = {evidence for finding in self.findings for evidence in self.evidence_for(finding)}
        rest = [evidence for evidence in (*self.evidence, *self.overlooked) if evidence not in grouped]
        return sorted(rest, key=lambda evidence: not evidence.adverse)
