"""The researcher's first message: the company and its people, screened like any tool's result."""

from kyb.domain.run.request import Request
from kyb.domain.run.result import Facts, Setup
from kyb.research.checklist import searches
from kyb.research.conversation import define
from kyb.research.dispatch import present, screen, to_text
from kyb.research.prompt import current_prompt
from kyb.research.subject import Subject
from kyb.research.tools import offered
from kyb.research.tools.facts import officer_entries, owner_entries, record_entries
from kyb.research.tools.web import WEB_SEARCH
from kyb.research.tools.website import READ_WEBSITE
from kyb.research.transcript import Citable, Expectation, Opening
from kyb.research.website import declared_business, expectation
from kyb.storage.policies import current_policy

MAX_OPENING_CHARS = 1_500
REQUEST_URL = "urn:kyb:request"


def open_research(request: Request, facts: Facts, setup: Setup) -> Opening:
    given = {"Name": request.name, "Website": request.website, "Address": request.address}
    given["Business"] = declared_business(request.business)
    if facts.company is None:
        given |= {"Country": request.country, "Number": request.number}
    declared = [
        *(f"{field} in the request: {text}" for field, text in given.items() if text),
        *(f"Trades as {name}" for name in request.trading_names),
    ]
    # All are screened, though few may fit, so a hostile record is found whichever tools are called.
    entries, rejections = screen(
        [
            *record_entries(facts),
            *(
                Citable(source="request", url=REQUEST_URL, text=text, concerns_subject=False)
                for text in declared
            ),
            *owner_entries(facts),
            *officer_entries(facts),
        ]
    )
    checks = ", ".join(f"{check.check} {check.status}" for check in facts.report.checks)
    shown = present(entries, withheld=len(rejections), max_chars=MAX_OPENING_CHARS)
    tools = offered(request.profile, setup.sources)
    return Opening(
        model=setup.model,
        provider=setup.model_provider,
        prompt=current_prompt(),
        message=to_text({"report": checks, **shown}),
        tools=tuple(tool.name for tool in tools),
        definitions=tuple(define(tool) for tool in tools) if setup.model else (),
        max_hops=setup.max_tool_hops,
        entries=tuple(entries),
        rejections=tuple(rejections),
        searches=searches(Subject(request, facts)) if WEB_SEARCH in tools else (),
        expectation=website_expectation(request, facts, setup),
    )


def website_expectation(request: Request, facts: Facts, setup: Setup) -> Expectation | None:
    if request.website and READ_WEBSITE.source in setup.sources:
        return expectation(request.business, facts.company, current_policy().rating)
    return None
