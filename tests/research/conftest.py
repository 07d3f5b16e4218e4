import pytest

from kyb.domain.answer import Provenance
from kyb.domain.company import Company
from kyb.domain.party import Officer
from kyb.domain.request import Request
from kyb.domain.run import Facts
from kyb.domain.value import now
from kyb.research.tool import Desk
from kyb.settings import load_settings


@pytest.fixture
def desk():
    source = Provenance(source="companies_house", url="https://register.example/1", retrieved_at=now())
    company = Company(name="ACME WIDGETS LTD", country="GB", number="99000001", provenance=source)
    director = Officer(id="o", name="QUILLON, Ada", kind="person", role="director")
    facts = Facts(company=company, officers=[director])
    return Desk(Request(name=company.name, country="GB"), facts, None, load_settings({}), list)
