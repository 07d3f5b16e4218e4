"""Which directors are disqualified, and which merely look so."""

import json

import pytest

from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company
from kyb.domain.run.party import Party
from kyb.domain.value import now
from kyb.screening.background.bans import match_bans
from kyb_local.demo import Banned, Firm, Person, World, serve
from kyb_local.demo.world import days_ago
from tests.support.direct import DirectAsker

ADA = Person("Ada Quillon", "1970-05-21")
DIRECTOR = Party(id="p", name="QUILLON, Ada Mary", kind="person", birth_date="1970-05")
COMPANY = Company(
    name="ACME WIDGETS LTD",
    country="GB",
    number="09000001",
    provenance=Provenance(source="companies_house", url="https://example.com", retrieved_at=now()),
)
SEARCH, RECORD = "^/search", "^/disqualified"
BAN = {"disqualified_from": days_ago(100), "disqualified_until": days_ago(-100)}


@pytest.fixture
def register():
    with serve(World(banned=[Banned(ADA)])) as providers:
        yield providers


def matched(register, director=DIRECTOR):
    return match_bans(DirectAsker(register), director, COMPANY)


def verdict(register, director=DIRECTOR):
    found = matched(register, director)
    failure = [found.failure.status] if found.failure else []
    return " ".join([*("hit" for _ in found.hits), *(note.code for note in found.notes), *failure])


def on_record(register, **fields):
    body = {"forename": "Ada", "surname": "QUILLON", "date_of_birth": ADA.born, "disqualifications": [BAN]}
    register.override("companies_house", body=body | fields, path=RECORD)


@pytest.mark.parametrize(
    ("banned", "expected", "calls"),
    [
        (Banned(ADA), "hit", 2),
        (Banned(ADA, days_left=0), "hit", 2),
        (Banned(ADA, days_left=-1), "disqualification_ended", 2),
        (Banned(ADA, may_direct=["Acme Widgets Limited"]), "disqualification_permitted", 2),
        (Banned(ADA, may_direct=["9000001"]), "disqualification_permitted", 2),
        (Banned(ADA, may_direct=["ACME LTD (COMPANY NO. 09000001)"]), "disqualification_permitted", 2),
        (Banned(ADA, may_direct=["Acme Widgets 2 Limited", "9000002"]), "hit", 2),
        (Banned(Person(ADA.name, "1970-06-21")), "", 1),
        (Banned(Person(ADA.name, "1971-05-21")), "", 1),
        (Banned(Person(ADA.name, None)), "disqualification_namesake", 2),
        (Banned(Person("Bo Ashby", ADA.born)), "", 1),
    ],
)
def test_the_name_the_birth_month_the_dates_and_the_permissions(register, banned, expected, calls):
    register.world = World(banned=[banned])
    assert (verdict(register), len(register.requests)) == (expected, calls)


def test_a_director_with_no_birth_date_is_a_namesake(register):
    assert verdict(register, DIRECTOR.model_copy(update={"birth_date": None})) == "disqualification_namesake"


def test_a_former_name_is_searched_for_too(register):
    renamed = DIRECTOR.model_copy(update={"name": "ASHBY, Ada", "other_names": ("Ada Quillon",)})
    assert verdict(register, renamed) == "hit"


@pytest.mark.parametrize(("granted", "expires"), [(50, 1), (-1, -50)])
def test_a_permission_counts_only_between_its_dates(register, granted, expires):
    dates = {"granted_on": days_ago(granted), "expires_on": days_ago(expires)}
    on_record(register, permissions_to_act=[{"company_names": [COMPANY.name], **dates}])
    assert verdict(register) == "hit"


def test_an_older_ban_can_outlast_the_newest(register):
    on_record(register, disqualifications=[BAN | {"disqualified_until": days_ago(1)}, BAN])
    assert len(matched(register).hits[0].grounds) == 1


@pytest.mark.parametrize(("number", "expected"), [("99000007", "hit"), (None, "hit"), ("99000008", "")])
def test_a_corporate_director(register, number, expected):
    register.world = World(banned=[Banned(Firm("MERROW DIRECTORS LIMITED", "99000007"))])
    director = Party(id="p", name="Merrow Directors Ltd", kind="company", number=number, country="GB")
    assert verdict(register, director) == expected


@pytest.mark.parametrize(
    ("path", "status", "body", "expected"),
    [
        (SEARCH, 404, "", "not_covered"),
        (SEARCH, 200, {"total_results": 0}, ""),
        (SEARCH, 200, {}, "unavailable"),
        (SEARCH, 200, {"total_results": 3, "items": []}, "unavailable"),
        (SEARCH, 500, "", "unavailable"),
        (
            SEARCH,
            200,
            {"total_results": 1, "items": [{"title": ADA.name, "links": {"self": "/x"}}]},
            "unavailable",
        ),
        (RECORD, 404, "", "disqualification_ended"),
        (RECORD, 500, "", "unavailable"),
        (RECORD, 200, {"surname": "QUILLON"}, "unavailable"),
    ],
)
def test_odd_replies(register, path, status, body, expected):
    register.override("companies_house", status, body, path=path)
    assert verdict(register) == expected


def test_the_search_is_read_for_as_long_as_it_lists_namesakes(register):
    register.world = World(banned=[*[Banned(Person(ADA.name, "1950-01-01"))] * 120, Banned(ADA)])
    assert verdict(register) == "hit"


def test_a_loose_search_costs_one_call(register):
    rows = [{"title": f"Bo{number} QUILLON", "date_of_birth": "1950-01-01"} for number in range(100)]
    register.override("companies_house", body={"total_results": 900, "items": rows}, path=SEARCH)
    assert (verdict(register), len(register.requests)) == ("", 1)


def sample(reference_data, name):
    return json.loads((reference_data / f"providers/companies-house-more/samples/{name}.json").read_text())


@pytest.mark.parametrize("name", ["WRENFIELD, Tobias", "OAKHURST, Martin James"])
def test_the_recorded_person_under_either_name(register, reference_data, name):
    recorded = sample(reference_data, "disqualified_natural")
    recorded["disqualifications"][0]["disqualified_until"] = "2999-09-11"
    register.override("companies_house", body=sample(reference_data, "disqualified_search"), path=SEARCH)
    register.override("companies_house", body=recorded, path=RECORD)
    [hit] = matched(register, Party(id="p", name=name, kind="person", birth_date="1971-03")).hits
    assert hit.grounds[0].startswith("Disqualified by court order from 2019-09-12 until 2999-09-11")
    assert hit.url.endswith(recorded["links"]["self"])


@pytest.mark.parametrize("name", ["LIMITED LIABILITY COMPANY BANK TOCHKA", "Bank Tochka LLC"])
def test_the_recorded_company(register, reference_data, name):
    recorded = sample(reference_data, "disqualified_corporate_sanction")
    rows = [{"title": recorded["name"], "links": recorded["links"]}]
    register.override("companies_house", body={"total_results": 1, "items": rows}, path=SEARCH)
    register.override("companies_house", body=recorded, path=RECORD)
    [hit] = matched(register, Party(id="p", name=name, kind="company")).hits
    assert hit.grounds == ("Disqualified by sanction from 2026-02-24 with no end date (RUS3405)",)
