"""The declared website. Tavily fetches it, so that kyb itself opens no address that a customer chose."""

from kyb.domain.lookup import Missing
from kyb.research.checklist import WEBSITE_CALL
from kyb.research.tool import Arguments, Found, Tool, Workbench
from kyb.research.tools.web import MAX_PAGE_CHARS
from kyb.research.transcript import Citable
from kyb.sources.tavily import TAVILY, extract_page

EXCERPT_CHARS = 2_000


def _read(bench: Workbench, _: Arguments) -> Found | Missing:
    page = extract_page(bench.asker, str(bench.request.website))
    if isinstance(page, Missing):
        return page
    entry = Citable(
        source=TAVILY.name,
        url=page.url,
        text=page.text[:MAX_PAGE_CHARS],
        excerpt=page.text[:EXCERPT_CHARS],
        concerns_subject=True,
        cut=len(page.text) > MAX_PAGE_CHARS,
        is_website=True,
    )
    return Found([entry], "This is only its beginning." if len(page.text) > EXCERPT_CHARS else "")


READ_WEBSITE = Tool(
    WEBSITE_CALL.tool, "The company's declared website.", Arguments, _read, source=TAVILY.name
)
