"""Control that does not run through shareholders, each kind beside its innocent twin."""

import pytest

from kyb.ownership.associates import MAX_LOOKUPS
from kyb_local.demo import Firm, Person, Post, Stake
from tests.ownership.cast import BAKERY, NORVANE, OFFSHORE, TOM, UNA, VELKAZHNY, company, page

NO_OWNER = ["no-individual-or-entity-with-signficant-control"]
STRIKE_OFF = {"company_status_detail": "active-proposal-to-strike-off"}
LISTED_GROUP = Firm("HARBOUR GROUP PLC", "98000090", exempt=True, officers=[UNA])


def partnership(*members, **details):
    posts = [Post(member, "llp-designated-member") for member in members]
    defaults = {"officers": [], "owners": [], "statements": NO_OWNER, "profile": {"type": "llp"}}
    return defaults | {"posts": posts} | details


def sold_by(holder, days_ago):
    return [Stake(TOM), Stake(holder, ceased=True, ceased_days_ago=days_ago)]


def people(count):
    return [Person(f"Una Farrowdale{chr(97 + n % 26)}{chr(97 + n // 26)}") for n in range(count)]


NEAR = {
    "owns its director": {"officers": [company(2, owner=VELKAZHNY)]},
    "directs its director": {"officers": [TOM, company(2, director=VELKAZHNY)]},
    "owns its director's parent": {"officers": [company(2, owner=company(3, owner=VELKAZHNY))]},
    "directs its parent": {"owners": [Stake(company(2, director=VELKAZHNY))]},
    "directs its grandparent": {"owners": [Stake(company(2, owner=company(3, director=VELKAZHNY)))]},
    "owns its parent's director": {"owners": [Stake(company(2, director=company(3, owner=VELKAZHNY)))]},
    "sold it last week": {"owners": sold_by(VELKAZHNY, 7)},
    "sold it 23 months ago": {"owners": sold_by(VELKAZHNY, 700)},
    "a listed company sold it": {"owners": sold_by(NORVANE, 7)},
    "sold its parent": {"owners": [Stake(company(2, owners=sold_by(VELKAZHNY, 7)))]},
    "resigned last week": {"posts": [Post(VELKAZHNY, left_days_ago=7)]},
    "left its parent": {"owners": [Stake(company(2, posts=[Post(VELKAZHNY, left_days_ago=7)]))]},
}


@pytest.mark.parametrize("details", NEAR.values(), ids=NEAR)
def test_a_listed_party_near_the_company_gives_a_review_and_no_block(bakery, details):
    found = bakery(**details)
    assert found.codes in ({"sanctions_potential"}, {"sanctions_confirmed"})
    assert found.ownership.blocked["ofac"] == "not_met"
    [hit] = found.facts.screening.hits
    associate = next(it for it in found.ownership.associates if it.id == hit.party)
    assert associate.connection in found.reasons[0].message


INNOCENT = {
    "one owner": {},
    "a secretarial firm": {"posts": [Post(OFFSHORE, "secretary")]},
    "a director that is a company": {"officers": [TOM, company(2)]},
    "its parent is its director": {"officers": [company(2)], "owners": [Stake(company(2))]},
    "an owner sold up last year": {"owners": sold_by(UNA, 365)},
    "an offshore owner sold up": {"owners": sold_by(OFFSHORE, 365)},
    "a listed person left long ago": {"owners": sold_by(VELKAZHNY, 760)},
    "a listed person directs a minority holder": {
        "owners": [Stake(TOM, 70), Stake(company(2, director=VELKAZHNY), 30)]
    },
    "a listed group": {"owners": [Stake(company(2, owner=LISTED_GROUP))]},
    "a parent with late accounts": {"owners": [Stake(company(2, profile={"accounts": {"overdue": True}}))]},
    "a parent with no officer on record": {"owners": [Stake(company(2, officers=[]))]},
    "a parent with an offshore director": {"owners": [Stake(company(2, director=OFFSHORE))]},
    "two partners": partnership(TOM, UNA),
    "a law firm": partnership(*people(250)),
    "a partner that is a company": partnership(TOM, company(2)),
    "converted to a plc": {"profile": {"company_status_detail": "converted-to-plc"}},
    "a bank's charge": {"profile": {"has_charges": True, "links": {"charges": "/charges"}}},
    "directors that direct each other": {"officers": [company(2, director=company(3, director=company(2)))]},
}


@pytest.mark.parametrize("details", INNOCENT.values(), ids=INNOCENT)
def test_an_innocent_company_is_clear(bakery, details):
    found = bakery(**details)
    assert (found.outcome, found.checks["sanctions"]) == ("clear", "pass"), found.reasons


def test_a_company_with_one_owner_needs_four_questions(bakery):
    assert len(bakery().paths) == 4


GAP = {"ownership_gap"}
BLOCKED = {"sanctions_potential", "possibly_blocked_by_ownership"}
STOPPED = {
    "offshore members": (partnership(OFFSHORE, Firm("TAVIRA LIMITED", "77", country="KY")), GAP),
    "a member leads to a listed person": (partnership(TOM, company(2, owner=VELKAZHNY)), BLOCKED),
    "a member beside a minor owner": (partnership(TOM, OFFSHORE, owners=[Stake(TOM, 30)]), GAP),
    "a parent with offshore members": ({"owners": [Stake(company(2, **partnership(OFFSHORE)))]}, GAP),
    "an offshore director": ({"officers": [OFFSHORE]}, {"controller_unknown"}),
    "a dissolved director": ({"officers": [company(2, status="dissolved")]}, {"controller_unknown"}),
    "a nominee as an individual": ({"owners": [Stake(Person("Merrow Nominees Limited"))]}, GAP),
    "a receiver": ({"posts": [Post(UNA, "receiver-and-manager")]}, {"receiver_in_office"}),
    "a judicial factor": ({"posts": [Post(UNA, "judicial-factor")]}, {"receiver_in_office"}),
    "only a secretary": ({"officers": [], "posts": [Post(TOM, "secretary")]}, {"no_director"}),
    "all have resigned": ({"officers": [], "posts": [Post(TOM, left_days_ago=900)]}, {"no_director"}),
    "a link to insolvency": ({"profile": {"links": {"insolvency": "/insolvency"}}}, {"insolvency_history"}),
    "closed, yet active": ({"profile": {"company_status_detail": "converted-closed"}}, {"register_warning"}),
    "an unknown remark": ({"profile": {"company_status_detail": "novel"}}, {"register_warning"}),
    "a parent to be struck off": (
        {"owners": [Stake(company(2, profile=STRIKE_OFF))]},
        {"ownership_parent_flagged"},
    ),
    "a parent with a receiver": (
        {"owners": [Stake(company(2, posts=[Post(TOM, "receiver-and-manager")]))]},
        {"ownership_parent_insolvent"},
    ),
    "a private parent claims a listing": (
        {"owners": [Stake(company(2, owners=[], exempt=True, profile={"type": "ltd"}))]},
        GAP,
    ),
}


@pytest.mark.parametrize(("details", "codes"), STOPPED.values(), ids=STOPPED)
def test_what_stops_a_company(bakery, details, codes):
    found = bakery(**details)
    assert found.codes == codes
    assert found.outcome != "clear"


@pytest.mark.parametrize(
    "path",
    [".", "control$", "statements", "officers", "98000002$", "98000002/officers", "98000003/.*control$"],
)
def test_sanctions_do_not_pass_while_anyone_is_unread(bakery, path):
    found = bakery(replies={path: 500}, owners=[Stake(company(2))], officers=[company(3)])
    assert (found.checks["sanctions"], found.codes) == ("inconclusive", {"source_unavailable"})


def test_the_search_for_controllers_is_bounded(bakery):
    found = bakery(officers=[company(number) for number in range(30)])
    assert found.codes == {"controller_unknown"}
    assert sum(path.endswith("/officers") for path in found.paths) == 1 + MAX_LOOKUPS


def test_a_directors_present_name_is_screened(bakery):
    renamed = {"company_name": NORVANE.name, "previous_company_names": [{"name": "HARBOUR 2 LIMITED"}]}
    assert bakery(officers=[company(2, profile=renamed)]).facts.screening.hits


def test_an_unreadable_row_hides_no_other_and_is_no_clear(bakery):
    listed = {"name": "VELKAZHNY, Radomir", "officer_role": "director"}
    found = bakery(replies={"officers": page({"officer_role": "director"}, listed)})
    assert found.codes == {"officers_incomplete", "sanctions_potential"}


@pytest.mark.parametrize(
    "row",
    [
        {"name_elements": {"forename": "Radomir", "surname": "Velkazhny"}},
        {"identity_verification_details": {"preferred_name": "Radomir Velkazhny"}},
        {"name": "VELKAZHNY, Radomir", "resigned_on": "Unknown"},
        {"name": "VELKAZHNY, Radomir", "date_of_birth": {"year": "n/a"}},
    ],
)
def test_a_listed_name_is_found_in_any_field_of_a_row(bakery, row):
    director = {"name": "BRIERLEY, Thomas", "officer_role": "director"}
    assert "sanctions_potential" in bakery(replies={"officers": page(director, director | row)}).codes


@pytest.mark.parametrize("counts", [{"active_count": "2"}, {"total_results": 2}])
def test_a_list_that_is_shorter_than_its_counts_is_no_clear(bakery, counts):
    director = {"name": "BRIERLEY, Thomas", "officer_role": "director"}
    assert bakery(replies={"officers": page(director, **counts)}).codes == {"officers_incomplete"}


def test_an_odd_date_spoils_no_search(bakery):
    rows = [
        {"company_number": "98000002", "title": "QUAY LTD", "date_of_cessation": "Unknown"},
        {"company_number": BAKERY.number, "title": BAKERY.name, "date_of_creation": 1999},
    ]
    assert bakery({"number": None}, replies={"search": page(*rows)}).outcome == "clear"


@pytest.mark.parametrize("number", ["IP000CUS", "IP10067R", "RS000012", "SP1234RS"])
def test_a_societys_number_is_looked_up(bakery, number):
    assert bakery({"number": number}, number=number).facts.company.number == number


def test_industries_are_read(bakery):
    [industry] = bakery(profile={"sic_codes": ["10710"]}).facts.company.industries
    assert (industry.scheme, industry.code) == ("uk_sic", "10710")
