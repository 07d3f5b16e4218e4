from collections import Counter
from datetime import date

import pytest

from kyb.sources.opencorporates.client import OpenCorporates
from kyb.sources.opencorporates.companies import jurisdiction_code
from kyb_local.demo import Firm, Person, Stake, World, serve
from tests.support.direct import DirectAsker
from tests.support.recordings import play_recordings, sample

SOURCE = "opencorporates"
PARENT = Firm("ACME HOLDINGS INC.", "7001", "US-DE")
ACME = Firm(
    "ACME GMBH",
    "K1101R/HRB 12",
    "DE",
    officers=[Person("Ada Quillon"), PARENT],
    owners=[Stake(PARENT, 60), Stake(Person("Ada Quillon"), 40), Stake(Person("Al Gone"), ceased=True)],
)
NAMESAKES = [
    Firm(ACME.name, "9", "DE", owners=[Stake(Person("Bo Stranger"))]),
    Firm(ACME.name, ACME.number, "AT", owners=[Stake(Person("Cy Stranger"))]),
]
CROWDED = Firm("CROWD AG", "5", "CH", owners=[Stake(Person(f"Ada Quillon{n}"), 0.25) for n in range(301)])
ABOUT_ACME = {"name": ACME.name, "company_number": ACME.number, "jurisdiction_code": "de"}
BY_ADA = {"controlled_entity": {"company": ABOUT_ACME}, "controlling_entities": [{"person": {"name": "Ada"}}]}


@pytest.fixture
def providers():
    twins = [Firm("TWIN INC.", "42", state) for state in ("US-DE", "US-CA")]
    with serve(World([ACME, *NAMESAKES, CROWDED, *twins])) as providers:
        yield providers


@pytest.fixture
def client(providers):
    asker = DirectAsker(providers)
    return OpenCorporates(asker, asker.settings)


@pytest.fixture
def play(providers, reference_data):
    play_recordings(providers, reference_data)
    return lambda name, status=200: providers.override(SOURCE, status, sample(reference_data, SOURCE, name))


def owners_given(client, providers, *rows):
    providers.override(SOURCE, body={"results": {"statements": rows}}, path="statements")
    return client.owners(client.company(ACME.number, "DE"))


@pytest.mark.parametrize(
    ("jurisdiction", "code"), [("GB", "gb"), ("US-DE", "us_de"), ("CA-ON", "ca_on"), ("DE-BY", "de")]
)
def test_jurisdiction_codes(jurisdiction, code):
    assert jurisdiction_code(jurisdiction) == code


def test_the_key_travels_in_a_header_and_the_number_is_escaped(client, providers):
    assert client.company(ACME.number, "DE").name == ACME.name
    [request] = providers.requests
    assert (request.path, request.params) == ("/companies/de/K1101R%2FHRB%2012", {})
    assert request.headers["x-api-token"] == "demo-key-opencorporates"
    assert "demo-key" not in client.asker.calls[0].model_dump_json()


@pytest.mark.parametrize(("code", "number"), [("../..", "1"), ("de", ".."), ("de?x=", "1"), ("de", "")])
def test_an_argument_cannot_lead_to_another_address(client, providers, code, number):
    assert client.details(code, number).status == "not_found"
    assert not providers.requests


@pytest.mark.parametrize(
    ("code", "place"),
    [(None, {}), ("de", {"jurisdiction_code": "de"}), ("US", {"country_code": "us"})],
)
def test_a_search_is_ranked_bounded_and_free_of_operators(client, providers, code, place):
    client.search_by_name('"Acme" (x) -y co-op', code)
    assert providers.requests[0].params == {
        "q": "Acme x y co-op",
        "order": "score",
        "per_page": "10",
        **place,
    }


def test_a_search_with_more_rows_than_were_read_is_incomplete(providers):
    asker = DirectAsker(providers, KYB_OPENCORPORATES_MAX_RESULTS="1")
    found = OpenCorporates(asker, asker.settings).search("Acme GmbH", "DE")
    assert (len(found.companies), found.complete) == (1, False)


def test_a_number_with_no_state_identifies_a_company_only_if_one_state_has_it(client):
    assert client.company("7001", "US").country == "US-DE"
    assert "give the state" in client.company("42", "US").detail


def test_a_record_with_another_number_is_not_the_company(client, providers):
    providers.override(SOURCE, body={"results": {"company": ABOUT_ACME}})
    assert client.company("9", "DE").status == "not_found"


@pytest.mark.parametrize(
    ("words", "inactive", "status"),
    [
        (None, None, "unknown"),
        ("Active", None, "active"),
        ("Inactive", None, "unknown"),
        ("eingetragen", False, "active"),
        ("Suspended", False, "unknown"),
        ("In Liquidation", False, "insolvent"),
        ("w upadłości", None, "insolvent"),
        ("Administratively Dissolved", True, "dissolved"),
    ],
)
def test_status(client, providers, words, inactive, status):
    record = ABOUT_ACME | {"current_status": words, "inactive": inactive}
    providers.override(SOURCE, body={"results": {"company": record}})
    assert client.company(ACME.number, "DE").status == status


def test_officers(client):
    found = client.officers(client.company(ACME.number, "DE"))
    assert [officer.kind for officer in found.officers] == ["person", "other"]
    assert client.officers(client.company("9", "DE")).status == "not_found"


def test_owners_are_the_current_ones_of_this_very_company(client):
    found = client.owners(client.company(ACME.number, "DE"))
    assert found.complete
    assert [
        (it.party.name, it.party.country, it.interests[0].min_pct, it.ultimate) for it in found.owners
    ] == [
        (PARENT.name, "US-DE", 60, False),
        ("Ada Quillon", None, 40, True),
    ]


def test_statements_are_paged_up_to_a_bound(client):
    found = client.owners(client.company("5", "CH"))
    assert (len(found.owners), found.complete) == (300, False)


def test_the_search_for_ultimate_owners(client, providers):
    [statement] = client.control_statements("Acme GmbH", "Ada Quillon").statements
    assert statement.owners[0].provenances[0].url == "https://registrar.example/owners"
    assert providers.requests[0].params.items() >= {
        ("controlled_entity_name", "Acme GmbH"),
        ("controlling_entities_name", "Ada Quillon"),
        ("is_ultimate_beneficial_owner", "true"),
    }
    assert client.control_statements("Nobody").statements == ()


@pytest.mark.parametrize(
    "results",
    [
        {"statements": [{"statement": BY_ADA}]},
        {"control_statements": [{"control_statement": BY_ADA}]},
        {"control_statements": [BY_ADA]},
        {"statements": [{"data_type": "filing"}, {"properties": BY_ADA}]},
        {"statements": [{"controlled_entity": ABOUT_ACME, "controlling_entities": [{"name": "Ada"}]}]},
        {"statements": [{"controlled_entity": ABOUT_ACME, "controlling_entity": {"name": "Ada"}}]},
        {"statements": [{"object_entities": [ABOUT_ACME], "subject_entities": [{"name": "Ada"}]}]},
    ],
)
def test_known_nestings_of_a_statement(client, providers, results):
    providers.override(SOURCE, body={"results": results})
    [statement] = client.control_statements("Acme").statements
    assert (statement.controlled.number, statement.owners[0].party.name) == (ACME.number, "Ada")


def test_joint_controllers_are_not_each_given_the_whole_holding(client, providers):
    mechanism = {"mechanism_type": "share_ownership", "mechanism_properties": {"percentage_of_shares": 80}}
    pair = {"controlling_entities": [{"name": "Ada"}, {"name": "Bo"}], "control_mechanisms": [mechanism]}
    found = owners_given(client, providers, BY_ADA | pair)
    assert [(it.interests[0].min_pct, it.interests[0].max_pct) for it in found.owners] == [(0, 80), (0, 80)]


def test_a_statement_that_names_the_company_without_its_number_is_not_used(client, providers):
    found = owners_given(client, providers, BY_ADA | {"controlled_entity": {"name": ACME.name}})
    assert (found.owners, found.complete) == ((), False)


@pytest.mark.parametrize(
    "nobody",
    [
        {"controlling_entities": []},
        {"controlling_entities": None, "no_controlling_entities_reasons": ["not known"]},
        {"controlling_entities": [{"entity_type": "unknown", "entity_properties": {}}]},
    ],
)
def test_a_statement_with_no_named_controller_leaves_an_owner_unidentified(client, providers, nobody):
    found = owners_given(client, providers, BY_ADA, BY_ADA | nobody)
    assert (len(found.owners), [it.kind for it in found.statements]) == (1, ["unidentified"])


@pytest.mark.parametrize(
    "body",
    [
        "<html></html>",
        "",
        [],
        {"results": {}},
        {"results": {"rows": []}},
        {"results": {"statements": {}, "companies": {}, "company": {}}},
        {"results": {"statements": [{"who": "Ada"}], "companies": [{}]}},
        {"results": {"statements": [{"controlled_entity": ABOUT_ACME, "owners": ["Ada"]}]}},
        {"results": {"statements": [], "companies": [], "total_count": 3}},
    ],
)
def test_an_unknown_shape_is_unreadable(client, providers, body):
    providers.override(SOURCE, body=body)
    for answer in (client.control_statements("Acme"), client.search("Acme", "DE"), client.company("9", "DE")):
        assert (answer.status, "could not be read" in answer.detail) == ("unavailable", True)


@pytest.mark.parametrize("status", [403, 429])
def test_a_spent_quota_is_not_a_throttle(client, providers, status):
    providers.override(SOURCE, status)
    assert "quota" in client.company("9", "DE").detail


@pytest.mark.usefixtures("play")
def test_recorded_company_with_ultimate_owners(client):
    details = client.details("gb", "02010127")
    provenance = details.company.provenance
    assert (details.company.status, details.company.former_names) == ("active", ("BOLDTRENCH LIMITED",))
    assert provenance.refreshed_at.date() == date(2019, 4, 21)
    assert (provenance.publisher, provenance.terms) == ("UK Companies House", "UK Crown Copyright")
    assert (len(details.officers), len(details.ultimate_beneficial_owners)) == (3, 3)
    found = client.owners(details.company)
    assert [owner.ultimate for owner in found.owners] == [True] * 3
    assert [statement.kind for statement in found.statements] == ["unidentified"]


@pytest.mark.usefixtures("play")
def test_recorded_old_shape_and_branch(client):
    assert client.company("00102498", "GB").former_names[0] == "BP AMOCO P.L.C."
    branch = client.details("us_ca", "C2474131")
    assert (branch.company.is_branch, branch.company.country) == (True, "US-CA")
    assert branch.controlling_entity == "GOOGLE INC."


def test_recorded_searches(client, play):
    statuses = Counter()
    for name in ("search_all_page1.json", "search_smart_non_latin.json"):
        play(name)
        found = client.search_by_name("smart")
        assert not found.complete
        statuses.update(company.status for company in found.companies)
    assert statuses == {"active": 8, "dissolved": 18, "unknown": 19}


@pytest.mark.parametrize(
    "name", ["company_statements_bm_20791_control.json", "control_statements_search.json"]
)
def test_recorded_statements_keep_their_direction(client, play, name):
    company = client.company("9", "DE")
    play(name)
    [owner] = client.owners(company.model_copy(update={"country": "GB", "number": "05913290"})).owners
    assert (owner.party.country, owner.party.number, owner.since) == ("BM", "20791", date(2016, 4, 6))
    assert [(it.min_pct, it.min_exclusive, it.max_pct) for it in owner.interests] == [(75, True, 100)]
    assert client.owners(company.model_copy(update={"country": "BM", "number": "20791"})).owners == ()
    assert client.owners(company.model_copy(update={"country": "GB", "number": "99999901"})).owners == ()


@pytest.mark.parametrize(
    ("name", "status", "expected"),
    [
        ("search_empty.json", 200, "not_found"),
        ("error_401.json", 401, "unavailable"),
        ("officers_search_corporate.json", 200, "unavailable"),
    ],
)
def test_recorded_replies_that_hold_no_company(client, play, name, status, expected):
    play(name, status)
    assert client.search("Acme", "GB").status == expected
