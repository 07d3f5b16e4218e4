"""What a customer types is screened as a document is, and a message comes before a person."""

import pytest

from tests.sequences.cast import ALDER, MULLER, NELL, XAVER, owner
from tests.sequences.reading import codes, is_unattended, open_codes


def answered(office, **answer):
    office.finish(office.post("customers/a/answers", **answer)["run_id"])
    return office.customer("a")


@pytest.mark.parametrize(("person", "hit"), [(NELL, set()), (XAVER, {"document_names_listed_party"})])
def test_a_message_waits_for_a_reader(office, person, hit):
    office.publish(XAVER)
    run = office.check(ALDER, "a")
    answered(office, message=f"Since May our company belongs to {person.name}.")
    run = office.check_again(run)
    assert open_codes(office.customer("a")) == {"message_not_read", *hit}
    if not hit:
        assert office.decide(run, "approve").is_done
        assert is_unattended(office.customer(office.check_again(run)))


def test_a_message_adds_nothing_to_a_case_that_stays_open(office):
    before = open_codes(office.customer(office.check(MULLER, "a", people=[owner(NELL)])))
    assert open_codes(answered(office, message="The extract is attached.")) == before


def test_a_message_is_read_before_its_run_closes_the_case(office):
    office.outside.down = {"companies_house"}
    office.check(ALDER, "a")
    office.outside.down = set()
    assert open_codes(answered(office, message="We have been sold.")) == {"message_not_read"}


def test_a_message_outlasts_the_outage_during_which_it_came(office):
    office.outside.down = {"tavily"}
    run = office.check(ALDER, "a")
    answered(office, message="We have been sold.")
    office.outside.down = set()
    assert open_codes(office.customer(office.check_again(run))) == {"message_not_read"}


@pytest.mark.parametrize("field", ["description", "source_of_funds"])
def test_the_business_is_screened(office, field):
    office.publish(XAVER)
    assert not codes(office.check(ALDER, "a", business={field: f"A loan from {NELL.name}"}))
    [concern] = answered(office, business={field: f"A loan from {XAVER.name}"})["unresolved"]
    assert f"The customer's {field.replace('_', ' ')} says: “A loan from" in concern["message"]


@pytest.mark.parametrize(("typed", "status"), [("1.500", 400), ("1500", 202), ("1.50", 202), (1.505, 202)])
def test_an_amount_that_could_be_a_thousand_times_more_is_refused(office, typed, status):
    assert (
        office.post("runs", name=ALDER.name, country="GB", business={"monthly_volume": typed}).status
        == status
    )


@pytest.mark.parametrize(("lender", "expected"), [(NELL, set()), (XAVER, {"document_names_listed_party"})])
def test_a_name_in_the_business_is_watched(office, lender, expected):
    office.check(ALDER, "a", business={"source_of_funds": f"A loan from {lender.name}"})
    office.monitor()
    office.publish(XAVER)
    for _ in range(2):
        office.monitor()
    customer = office.customer("a")
    assert (open_codes(customer), len(customer["run_ids"])) == (expected, 1 + len(expected))


@pytest.mark.parametrize(
    ("business", "is_risky"),
    [
        ({"description": "We export machine tools to Iran and North Korea."}, True),
        ({"source_of_funds": "Sale of my flat in Tehran"}, True),
        ({"description": "Tours of Crimea"}, True),
        ({"description": "A bar in Cuba Street that serves Shiraz and Kenya coffee"}, False),
        ({"source_of_funds": "My IRA, and a shop in South Korea"}, False),
    ],
)
def test_a_country_of_high_risk_counts_where_it_is_only_mentioned(office, business, is_risky):
    assert ("country_mentioned" in codes(office.check(ALDER, business=business))) == is_risky
