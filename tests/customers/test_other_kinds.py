"""Customers of other kinds over time, and what a firm leaves to a person."""

import pytest

from kyb.domain.errors import BadSetting
from kyb.domain.run.policy import load_policy
from kyb_local.demo import Firm
from tests.sequences.cast import ALDER, NELL, XAVER, YELENA, declared
from tests.sequences.conftest import office
from tests.sequences.office import Office
from tests.sequences.reading import codes, open_codes, outcome

__all__ = ["office"]

TRUST = Firm("Harrowgate Family Settlement", None)
FUND = Firm("Harrowgate Wachstum", None, country="DE")


def role(person, *roles, **fields):
    return declared(person) | {"roles": roles, **fields}


DEED = [role(NELL, "settlor"), role(YELENA, "trustee"), role(XAVER, "beneficiary")]


def answer(office, run, **sent):
    return office.finish(office.post(f"customers/{run['customer_id']}/answers", **sent)["run_id"])


def verify(office, run):
    customer = office.customer(run)
    lines = [f"{customer['name']} is widely held."]
    for it in customer["people"]:
        lines.append(f"{it['roles'][0].replace('_', ' ').title()}: {it['name']}")
        lines += [f"{it['name']} holds {it['pct']:g}%."] if it["pct"] else []
    document = office.attach(run, "\n".join(lines))
    return office.finish(
        office.on_customer(run, "verification", document_id=document["document_id"])["run_id"]
    )


def under(tmp_path, policy):
    (tmp_path / "policy.toml").write_text(policy)
    return Office({"KYB_POLICY": str(tmp_path / "policy.toml")})


def test_a_trust_that_was_taken_for_a_company_is_accepted_and_watched(office):
    first = office.check(TRUST, "a")
    assert codes(first) == {"company_not_found"}
    assert office.decide(answer(office, first, entity_kind="trust", people=DEED), "approve").is_refused
    assert outcome(verify(office, first)) == "clear"
    assert outcome(office.check(TRUST, "a")) == outcome(office.check_again(first)) == "clear"
    assert office.customer("a")["status"] == "active"
    office.publish(XAVER)
    office.monitor()
    assert "sanctions_potential" in open_codes(office.customer("a"))


def test_a_customer_that_rests_on_a_document_can_be_approved(office):
    run = verify(office, office.check(TRUST, "a", people=DEED, entity_kind="trust", business={"mcc": "7995"}))
    assert open_codes(office.customer("a")) == {"restricted_activity", "rating_high"}
    assert office.decide(run, "approve").is_done
    office.check_again(run)
    assert (office.customer("a")["status"], open_codes(office.customer("a"))) == ("active", set())


def test_a_verification_does_not_cover_an_end_that_is_stated_later(office):
    run = verify(
        office, office.check(FUND, "a", people=[role(NELL, "general_partner", pct=1)], entity_kind="fund")
    )
    assert "ownership_gap" in codes(run)
    assert "ownership_declared_only" in codes(office.check(FUND, "a", ends="dispersed"))
    assert outcome(verify(office, run)) == "clear"
    assert outcome(answer(office, run, ends=None)) != "clear"


def test_an_answer_keeps_what_it_does_not_restate(office):
    business = {"description": "Invests", "countries": ["DE"]}
    run = office.check(FUND, "a", entity_kind="fund", ends="dispersed", business=business)
    request = answer(office, run, people=[role(NELL, "general_partner")], business={"countries": ["IR"]})[
        "request"
    ]
    assert (request["entity_kind"], request["ends"]) == ("fund", "dispersed")
    assert (request["business"]["description"], request["business"]["countries"]) == ("Invests", ["IR"])


def test_a_new_trustee_replaces_the_old_one_and_its_director(office):
    corporate = [
        {"name": "Corvane Ltd", "kind": "company", "roles": ["trustee"]},
        role(XAVER, "director", owns="Corvane Ltd"),
    ]
    run = office.check(TRUST, "a", entity_kind="trust", people=[DEED[0], *corporate])
    answer(office, run, people=[role(YELENA, "trustee")])
    assert {party["name"] for party in office.customer("a")["people"]} == {NELL.name, YELENA.name}


@pytest.mark.parametrize(("named", "is_done"), [(NELL, True), (YELENA, False)])
def test_a_sole_traders_papers_need_only_name_the_trader(office, named, is_done):
    run = office.check(FUND, "a", entity_kind="sole_trader", people=[role(NELL, "owner", pct=100)])
    document = office.attach(run, f"Gewerbeanmeldung: {named.name}, Backstube")
    assert office.on_customer(run, "verification", document_id=document["document_id"]).is_done == is_done


@pytest.mark.parametrize(("directs", "expected"), [("Corvane AG", {"officers_incomplete"}), (None, set())])
def test_a_parents_director_is_not_the_customers_own(office, directs, expected):
    parent = {"name": "Corvane AG", "kind": "company", "pct": 100, "country": "CH"}
    people = [parent, role(NELL, "owner", pct=100, owns="Corvane AG"), role(YELENA, "director", owns=directs)]
    run = office.check(FUND, "a", people=people)
    document = office.attach(run, "A chart")
    office.on_customer(run, "verification", document_id=document["document_id"], despite="Seen on paper.")
    office.drain()
    assert open_codes(office.customer("a")) == expected


def test_a_trust_is_asked_for_its_deed(office):
    office.check(TRUST, "a", entity_kind="trust")
    token = office.post("customers/a/link")["token"]
    asked = " ".join(office.post("link/question", token=token)["wanted"])
    assert ("trust deed" in asked, "settlor" in asked, "shareholders" in asked) == (True, True, False)


@pytest.mark.parametrize(
    ("business", "level", "expected"),
    [
        ({"description": "Bakes bread, abetting no diets", "mcc": "5462"}, "low", set()),
        ({"description": "An online casino"}, "medium", {"restricted_activity"}),
        ({"description": "We run online casinos"}, "medium", {"restricted_activity"}),
        ({"description": "Anti-fraud tools, and gambling"}, "medium", {"restricted_activity"}),
        ({"description": "Glücksspiel und Sportwetten"}, "medium", {"restricted_activity"}),
        ({"description": "Vente d’armes à feu"}, "medium", {"restricted_activity"}),
        ({"description": "Waffeln und Spielwaren, à Paris"}, "low", set()),
        ({"description": "An arms dealer"}, "medium", {"restricted_activity"}),
        ({"description": "The Arms Hotel sells anti-gambling software"}, "low", set()),
        ({"description": "Prize draws and lotteries"}, "medium", {"restricted_activity"}),
        ({"description": "Military drones and missiles"}, "medium", {"restricted_activity"}),
        ({"description": "Adult webcam site"}, "medium", {"restricted_activity"}),
        ({"description": "Lottery-funded adult education on drones and webcams"}, "low", set()),
        ({"nace": "25.4"}, "medium", {"restricted_activity"}),
        ({"nace": "92.00"}, "medium", {"restricted_activity"}),
        ({"mcc": "4829"}, "medium", set()),
        ({"mcc": "4829", "countries": ["KE"]}, "high", {"rating_high"}),
        (
            {"mcc": "7995", "countries": ["IR"]},
            "high",
            {"restricted_activity", "country_high_risk", "rating_high"},
        ),
    ],
)
def test_what_the_business_does_counts(office, business, level, expected):
    customer = office.customer(office.check(ALDER, "a", business=business))
    assert (customer["rating"]["level"], open_codes(customer)) == (level, expected)
    assert customer["status"] == ("applicant" if expected else "active")


def test_a_cleared_hit_leaves_no_high_rating_to_approve(office):
    office.publish(XAVER)
    assert "rating_high" not in codes(office.check(ALDER, "a", [XAVER]))


def test_an_approval_of_what_made_the_rating_high_stands(tmp_path):
    with under(tmp_path, '[reasons.rating_high]\noutcome = "clear"') as own:
        run = own.check(ALDER, "a", business={"countries": ["IR"]})
        own.decide(run, "approve")
        (tmp_path / "policy.toml").write_text('version = "as shipped"')
        assert "as shipped" in own.check_again(run)["assessment"]["policy_version"]
        assert open_codes(own.customer("a")) == set()


OWN_POLICY = """
[rating.industries.gambling]
restricted = false
[rating.industries.vaping]
restricted = true
words = ["e-cigarettes"]
[[rating.factors]]
field = "metadata.channel"
one_of = ["reseller"]
points = 4
[[rating.factors]]
field = "business.monthly_volume"
at_least = 50000
points = 2
"""


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({"business": {"mcc": "7995"}}, set()),
        ({"business": {"description": "Sells E-cigarettes"}}, {"restricted_activity"}),
        ({"metadata": {"channel": "Reseller"}, "business": {"monthly_volume": 50000}}, {"rating_high"}),
        ({"metadata": {"channel": "Reseller"}, "business": {"monthly_volume": 49999}}, set()),
    ],
)
def test_a_firms_own_activities_and_factors(tmp_path, request_, expected):
    with under(tmp_path, OWN_POLICY) as own:
        assert codes(own.check(ALDER, "a", **request_)) == expected


def test_metadata_stands_until_a_request_gives_other(tmp_path):
    with under(tmp_path, OWN_POLICY) as own:
        own.check(ALDER, "a", metadata={"channel": "Reseller"})
        run = own.check(ALDER, "a", business={"monthly_volume": 50000})
        assert "rating_high" in codes(run) & codes(own.check_again(run))
        assert "rating_high" not in codes(own.check(ALDER, "a", metadata={"channel": "Branch"}))


@pytest.mark.parametrize(
    ("factor", "cause"), [('field = "business.mmc"\none_of = [1]', "mcc"), ('field = "metadata.a"', "one_of")]
)
def test_a_factor_that_could_never_apply_is_refused(tmp_path, factor, cause):
    (tmp_path / "own.toml").write_text(f"[[rating.factors]]\npoints = 1\n{factor}")
    with pytest.raises(BadSetting, match=cause):
        load_policy(tmp_path / "own.toml")


TWO_LISTS = "Shareholders\nCorvane AG 100%\n\nShareholders of Corvane AG\n{} 70%\n{} 30%"
CHART = "Corvane AG, owner 100%\n{}, owner of Corvane AG 70%\n{}, owner of Corvane AG 30%"


@pytest.mark.parametrize(
    ("text", "named", "is_done"),
    [
        (TWO_LISTS, (NELL, YELENA), True),
        (TWO_LISTS, (YELENA, NELL), False),
        (TWO_LISTS, (NELL, XAVER), False),
        (CHART, (NELL, YELENA), True),
        (CHART, (YELENA, NELL), False),
        ("Shareholders\nCorvane AG 30%\n{} 70%\nDirector: {}", (NELL, YELENA), False),
    ],
)
def test_a_chart_bears_out_the_owners_of_a_parent(office, text, named, is_done):
    above = [role(NELL, "owner", pct=70, owns="Corvane AG"), role(YELENA, "owner", pct=30, owns="Corvane AG")]
    run = office.check(FUND, "a", people=[{"name": "Corvane AG", "kind": "company", "pct": 100}, *above])
    document = office.attach(run, f"{FUND.name}\n{text.format(*(person.name for person in named))}")
    reply = office.on_customer(run, "verification", document_id=document["document_id"])
    assert reply.is_done == is_done, reply.body
