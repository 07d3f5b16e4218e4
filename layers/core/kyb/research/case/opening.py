"""The case analyst's first message: the company, its worst concerns and what else there is to read."""

from kyb.domain.customer.investigation import CaseFile
from kyb.domain.run.request import Request
from kyb.domain.run.result import Facts, Setup
from kyb.research.case.tools import case_tools, concern_entries, own_entry
from kyb.research.conversation import define
from kyb.research.dispatch import present, screen, to_text
from kyb.research.opening import website_expectation
from kyb.research.prompt import case_prompt
from kyb.research.tools.facts import record_entries
from kyb.research.transcript import Opening
from kyb.research.website import declared_business

MAX_OPENING_CHARS = 3_000


def open_case(case: CaseFile, request: Request, facts: Facts, setup: Setup) -> Opening:
    expectation = website_expectation(request, facts, setup)
    declared = {
        "Name": None if facts.company else f"{request.name} ({request.country})",
        "Business": declared_business(request.business),
        "Website": request.website,
    }
    run, customer = f"/v1/runs/{case.brief.run_id}", f"/v1/customers/{case.brief.customer_id}"
    entries, rejections = screen(
        [
            *record_entries(facts)[:1],
            *(
                own_entry("request", f"{field} declared: {text}", run)
                for field, text in declared.items()
                if text
            ),
            *concern_entries(case),
            *(
                own_entry("documents", f"Document {at}: {it.name}", customer)
                for at, it in enumerate(case.documents, 1)
            ),
        ]
    )
    shown = present(entries, withheld=len(rejections), max_chars=MAX_OPENING_CHARS)
    if expectation:
        shown["restricted"] = list(expectation.restricted)
    tools = case_tools(case, setup, request.website)
    return Opening(
        task="case",
        question=case.brief.question,
        model=setup.model,
        provider=setup.model_provider,
        prompt=case_prompt(),
        message=to_text(shown),
        tools=tuple(tool.name for tool in tools),
        definitions=tuple(map(define, tools)),
        max_hops=setup.max_tool_hops,
        entries=tuple(entries),
        rejections=tuple(rejections),
        searches=(),
        expectation=expectation,
    )
