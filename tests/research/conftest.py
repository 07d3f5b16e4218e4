import pytest

from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company
from kyb.domain.run.party import Officer
from kyb.domain.run.request import Request
from kyb.domain.run.result import Facts
from kyb.domain.value import now
from kyb.research.outcome import judge
from kyb.research.prompt import current_prompt
from kyb.research.subject import Subject
from kyb.research.tool import Workbench
from kyb.research.transcript import Citable, Opening, ResearchTurn, Transcript
from kyb.settings import load_settings


@pytest.fixture
def bench():
    source = Provenance(source="companies_house", url="https://register.example/1", retrieved_at=now())
    company = Company(name="ACME WIDGETS LTD", country="GB", number="99000001", provenance=source)
    director = Officer(id="o", name="QUILLON, Ada", kind="person", role="director")
    facts = Facts(company=company, officers=[director])
    return Workbench(Request(name=company.name, country="GB"), facts, None, load_settings({}), list)


@pytest.fixture
def researched(bench):
    """What the checklist makes of some pages, each a text or the fields of an entry."""

    def research(*pages, subject=None):
        given = [{"text": page} if isinstance(page, str) else page for page in pages]
        entries = [
            Citable(**{"source": "tavily", "url": f"https://news.example/{number}"} | fields)
            for number, fields in enumerate(given)
        ]
        opening = Opening(
            model=None,
            prompt=current_prompt(),
            message="",
            tools=(),
            max_hops=1,
            entries=entries,
            rejections=(),
            searches=(),
        )
        transcript = Transcript(opening, [ResearchTurn(text='{"summary": "", "findings": []}')], [])
        return judge(transcript, subject or Subject(bench.request, bench.facts), now().date())

    return research
