"""What every registry must do, whatever its provider sends. A new registry adds its row to `SUBJECTS`."""

import copy
import json
import random
from dataclasses import replace

import pytest

from kyb.domain.lookup import Missing
from kyb.domain.run.company import BankAccountMatch, Company, Matches, Officers, VatStatus
from kyb.domain.run.party import Owners
from kyb.sources.catalog import REGISTRIES
from kyb_local.demo import Firm, Person, Stake, World
from kyb_local.demo.providers import companies_house, opencorporates
from kyb_local.demo.wire import Response
from tests.support import wire_records as wire
from tests.support.keyless import InProcess, Registers
from tests.support.national import NATIONAL, us_sec
from tests.support.national.numbers import cnpj, ico, regcode

ADA = Person("Ada Quillon")
ACME = Firm("ACME WIDGETS LTD", "99000001", officers=[ADA], owners=[Stake(ADA)])
ABROAD = {
    "cz_ares": ("CZ", "Vzorová pekárna s.r.o.", ico(1)),
    "sk_rpo": ("SK", "Ukážkové stavby, s. r. o.", ico(2)),
    "lv_ur": ("LV", 'SIA "Parauga koks"', regcode(1)),
    "gr_gemi": ("GR", "ΔΟΚΙΜΗ Ι.Κ.Ε.", "99001000"),
    "br_cnpj": ("BR", "AMOSTRA COMERCIO LTDA", cnpj(1)),
    "us_sec": ("US-DE", "Quillon Motors Inc", f"{us_sec.FIRST_CIK:010}"),
}
FIRMS = [
    ACME,
    *(
        replace(ACME, country=at, name=name, number=number, exempt=True)
        for at, name, number in ABROAD.values()
    ),
]
FROM_WORLD = {"companies_house": companies_house.answer, "opencorporates": opencorporates.answer, **NATIONAL}

# The jurisdiction, name, number and VAT number of a company that the invented provider knows.
SUBJECTS = {
    "companies_house": ("GB", ACME.name, ACME.number, None),
    "opencorporates": ("GB", ACME.name, ACME.number, None),
    "pl_krs": ("PL", wire.POLISH_NAME, wire.KRS, None),
    "pl_vat": ("PL", wire.POLISH_NAME, wire.KRS, f"PL{wire.NIP}"),
    "fr_entreprises": ("FR", "ODILE VERLAINE", wire.FRENCH_TRADER, None),
    "no_brreg": ("NO", "TINDVIK SNEKKERI", wire.PROPRIETOR, f"NO{wire.PROPRIETOR}MVA"),
    "vies": ("NL", "MOLENWIEK B.V.", None, wire.DUTCH_VAT),
    "gleif": ("DE", "Falkenried Maschinen GmbH", "HRB 99001", None),
    **{source: (*subject, None) for source, subject in ABROAD.items()},
}
# The capability that each lookup belongs to, and what it returns.
METHODS = {
    "search": ("legal_entity_data", Matches),
    "company": ("legal_entity_data", Company),
    "officers": ("officers", Officers),
    "owners": ("beneficial_owners", Owners),
    "vat_status": ("vat_status", VatStatus),
    "bank_account": ("bank_account_match", BankAccountMatch),
}


def lookups(*methods):
    cases = [
        pytest.param(kind, method, id=f"{kind.source.name}-{method}")
        for kind in REGISTRIES
        for method in methods or METHODS
        if METHODS[method][0] in kind.capabilities and not (method == "search" and kind.needs)
    ]
    return pytest.mark.parametrize(("kind", "method"), cases)


def provider(firms=FIRMS, registers=None):
    registers = registers or wire.invented()

    def answer(request):
        if request.source in FROM_WORLD:
            return FROM_WORLD[request.source](World(firms), request)
        return registers.answer(request)

    return answer


def look_up(kind, method, answer):
    """Officers and owners are asked of the company as the healthy provider gives it."""
    country, name, number, vat = SUBJECTS[kind.source.name]
    healthy, asker = InProcess(provider()), InProcess(answer)
    arguments = {
        "search": lambda: (name, country),
        "company": lambda: (number, country),
        "vat_status": lambda: (vat,),
        "bank_account": lambda: (vat, f"PL{wire.ACCOUNT}"),
    }.get(method, lambda: (kind(healthy, healthy.settings).company(number, country),))()
    return getattr(kind(asker, asker.settings), method)(*arguments)


@lookups()
def test_a_known_company_gives_its_value_and_a_page_to_cite(kind, method):
    answer = look_up(kind, method, provider())
    assert type(answer) is METHODS[method][1]
    assert answer.provenance.source == kind.source.name
    assert answer.provenance.url.startswith("https://")
    assert type(answer).model_validate_json(answer.model_dump_json()) == answer


@lookups("search", "company")
def test_the_record_is_the_one_asked_for(kind, method):
    answer = look_up(kind, method, provider())
    (company,) = answer.companies if method == "search" else [answer]
    assert (company.country, company.name, company.number) == SUBJECTS[kind.source.name][:3]
    assert company.address
    # The SEC knows neither.
    assert kind.source.name == "us_sec" or (company.status == "active" and company.incorporated_on)


@lookups("search", "company", "vat_status")
def test_an_unknown_company_is_not_found(kind, method):
    answer = look_up(kind, method, provider((), Registers()))
    assert answer.status == "not_found" if isinstance(answer, Missing) else answer.valid is False


@lookups()
def test_no_failure_passes_for_an_answer(kind, method):
    failures = [
        *(Response("{}", status) for status in (400, 401, 403, 429, 500, 503, None)),
        *(Response(body) for body in ("", "<html>Are you human?</html>", "null", "[]", "{}", '{"a": [1')),
    ]
    answers = [look_up(kind, method, lambda _, failure=failure: failure) for failure in failures]
    assert [getattr(answer, "status", answer) for answer in answers] == ["unavailable"] * len(failures)


@lookups("company", "vat_status")
def test_a_reply_about_another_company_is_not_taken(kind, method):
    _, _, number, vat = SUBJECTS[kind.source.name]
    ours = number if method == "company" else vat[2:11]

    def about_another(request):
        response = provider()(request)
        return replace(
            response,
            body=response.content.decode().replace(ours, ours[:-1] + ("8" if ours[-1] == "7" else "7")),
        )

    assert isinstance(look_up(kind, method, about_another), Missing)


@lookups()
def test_no_change_to_a_reply_raises(kind, method):
    chance, healthy = random.Random(5), provider()

    def damaged(request):
        response = healthy(request)
        if isinstance(response.body, str):
            return replace(response, body=response.body[: chance.randrange(2 * len(response.body) + 1)])
        body = json.loads(response.content)
        if places := list(_places(body)):
            holder, key = chance.choice(places)
            holder[key] = copy.copy(chance.choice([None, "", "x", 0, -1, True, [], {}, [None], "9" * 30]))
        return replace(response, body=body)

    for _ in range(30):
        assert isinstance(look_up(kind, method, damaged), METHODS[method][1] | Missing)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@lookups("search")
def test_a_name_stays_inside_its_parameter(kind, method):
    requests = []
    asker = InProcess(lambda request: requests.append(request) or Response(status=500))
    country = SUBJECTS[kind.source.name][0]
    for name in ("Plain Name", "../A&page=9#?/B"):
        kind(asker, asker.settings).search(name, country)
    assert len({(request.path, *request.params) for request in requests}) == 1
