"""Accounts for every web page that names the company: what it was found to be, and what read it."""

from collections import Counter
from collections.abc import Collection, Sequence

from kyb.domain.run.report import Coverage
from kyb.domain.run.research import PageAccount, PageVerdict, Research
from kyb.research.page_reading import answered, is_read_whole
from kyb.research.pages import SourceText
from kyb.research.reading import read
from kyb.research.text import is_in_known_script
from kyb.research.transcript import Transcript
from kyb.sources.tavily import MAX_PAGES, TAVILY

_EXCUSES = {
    "denied": "Its adverse terms are denied.",
    "overturned": "It tells of a decision that was overturned.",
    "cleared": "It tells of an acquittal, or of a case that was dropped or won.",
    "victim": "The company is the victim.",
    "accuser": "The company is the accuser.",
    "helper": "The company reports on, or works against, what others did.",
    "mentioned": "The trouble is somebody else's.",
}
_VERDICTS: dict[PageVerdict, str] = {
    "adverse": "adverse",
    "not_adverse": "not adverse",
    "namesake": "about a namesake",
    "not_read": "not read",
}


def account_for(
    page: SourceText, transcript: Transcript, adverse_urls: Collection[str], cited_urls: Collection[str]
) -> PageAccount:
    """`cited_urls` are those that the model itself reported as adverse."""
    said = {reading.verdict for _, reading in answered(transcript, page)}
    is_read = bool(said) and is_read_whole(transcript, page)
    read_by = "model" if is_read or "adverse" in said or page.url in cited_urls else "keywords"
    ours = [sentence for sentence in page.sentences if sentence.about != "nobody"]
    detail = ""
    if page.url in adverse_urls:
        verdict = "adverse"
    elif page.is_cut:
        verdict, detail = "not_read", "The page is too long, and its end was cut off."
    elif is_read:
        verdict = "namesake" if said == {"namesake"} else "not_adverse"
    elif page.is_of_namesake:
        verdict = "namesake"
    elif not is_in_known_script(" ".join(sentence.text for sentence in page.sentences)):
        verdict, detail = "not_read", "The checklist has no keywords in this page's script."
    else:
        excuses = (read(sentence.words).excuse for sentence in ours if sentence.refers)
        verdict, detail = "not_adverse", next((_EXCUSES[excuse] for excuse in excuses if excuse), "")
    return PageAccount(
        url=page.url,
        title=page.title,
        verdict=verdict,
        read_by=None if verdict == "not_read" else read_by,
        detail=detail,
    )


def withheld(url: str) -> PageAccount:
    return PageAccount(url=url, verdict="not_read", detail="The guard withheld this page.")


def with_pages(row: Coverage, research: Research) -> Coverage:
    """The web search's row of coverage also says what became of the pages."""
    if row.source != TAVILY.name or not (row.status == "checked" or research.pages):
        return row
    detail = f"{row.detail} {_tally(research.pages)}".strip()
    if cut_short := len(research.searches_cut_short):
        detail += (
            f" Searches that may have more such pages than the {MAX_PAGES} that Tavily gives: {cut_short}."
        )
    return row.model_copy(update={"detail": detail})


def _tally(pages: Sequence[PageAccount]) -> str:
    if not pages:
        return "No page names the company."
    verdicts, readers = Counter(it.verdict for it in pages), Counter(it.read_by for it in pages)
    counted = ", ".join(
        f"{verdicts[verdict]} {words}" for verdict, words in _VERDICTS.items() if verdicts[verdict]
    )
    return (
        f"Pages that name the company or an owner: {counted}. "
        f"A model read {readers['model']}, and only keywords read {readers['keywords']}."
    )
