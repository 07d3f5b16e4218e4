"""A verification fills only the gaps that the declaration and its documents speak of."""

from dataclasses import replace

import pytest

from kyb_local.demo import Firm, Stake
from tests.sequences.cast import ALDER, MULLER, NELL, XAVER, owned_by, owner
from tests.sequences.reading import outcome
from tests.sequences.test_documents import codes, verify

CORVANE = Firm("CORVANE HOLDINGS LIMITED", "990555", country="JE")
PARENT = {"name": "Corvane Holdings Ltd", "kind": "company", "pct": 100, "country": "JE"}
CHAIN = [PARENT, owner(NELL) | {"owns": PARENT["name"]}]
DIRECTOR = {"name": "Otto Brandvik", "roles": ["director"]}


def members(company, holder):
    return f"Register of members of {company}\nName | Share\n{holder} | 100%"


def verified(office, firm, people, *texts, **more):
    """The run after a verification against the last text, or else why that was refused."""
    if firm.country == "GB":
        office.outside.register(firm)
    run = office.check(firm, people=people)
    *_, document = (office.attach(run, text) for text in texts)
    office.drain()
    reply = verify(office, run, document, **more)
    return office.finish(reply["run_id"]) if reply.is_done else reply.body["detail"]


@pytest.mark.parametrize(
    ("stake", "unnamed"),
    [
        (Stake(CORVANE), CORVANE.name),
        (Stake(Firm("MIDQUOIT LTD", "99300001", owners=[Stake(None)])), "MIDQUOIT LTD"),
        (Stake(XAVER, via="trust"), "Drozvetkin"),
    ],
)
def test_a_registered_holder_is_not_looked_through_by_a_paper_that_lacks_it(office, stake, unnamed):
    firm = replace(ALDER, owners=[stake])
    refusal = verified(office, firm, [owner(NELL)], members(ALDER.name, NELL.name))
    assert unnamed.lower() in refusal.lower()


@pytest.mark.parametrize(
    ("holder", "more"), [(CORVANE, {"despite": "I have seen its register."}), (None, {})]
)
def test_a_holder_is_looked_through_if_answered_for_or_protected(office, holder, more):
    text = members(ALDER.name, NELL.name)
    assert outcome(verified(office, owned_by(ALDER, holder), [owner(NELL)], text, **more)) == "clear"


def test_a_verification_does_not_reach_a_parent_that_is_registered_later(office):
    run = verified(office, owned_by(ALDER, None), [owner(NELL)], members(ALDER.name, NELL.name))
    office.outside.register(owned_by(ALDER, CORVANE))
    assert "ownership_gap" in codes(office.check_again(run))


@pytest.mark.parametrize(
    "people",
    [
        [{"name": "Blue Horizon", "pct": 100}],
        [PARENT | {"name": "Blue Horizon", "country": "CH"}, owner(NELL) | {"owns": "Blue Horizon"}],
    ],
)
def test_a_registered_company_is_not_replaced_by_a_declared_namesake(office, people):
    firm = owned_by(ALDER, replace(CORVANE, name="BLUE HORIZON"))
    run = verified(office, firm, people, members(ALDER.name, "Blue Horizon"), despite="It has the name.")
    assert "ownership_gap" in codes(run)


def test_the_parents_own_register_proves_the_layer_that_no_register_shows(office):
    papers = members(ALDER.name, CORVANE.name), members(CORVANE.name, NELL.name)
    run = verified(office, owned_by(ALDER, CORVANE), CHAIN, *papers)
    assert outcome(run) == "clear"
    office.attach(run, members(CORVANE.name, XAVER.name))
    assert office.customer(run)["verification"] is None


def test_each_layer_may_have_a_document_of_its_own(office):
    papers = members(MULLER.name, CORVANE.name), members(CORVANE.name, NELL.name)
    assert outcome(verified(office, MULLER, [*CHAIN, DIRECTOR], *papers)) == "clear"


@pytest.mark.parametrize(
    ("firm", "texts"),
    [
        (MULLER, [members(CORVANE.name, NELL.name)]),
        (owned_by(ALDER, CORVANE), [members(ALDER.name, NELL.name)]),
        (owned_by(ALDER, CORVANE), [f"Name | Share\n{NELL.name} | 100%"]),
        (owned_by(ALDER, CORVANE), [members(CORVANE.name, XAVER.name), members(CORVANE.name, NELL.name)]),
    ],
)
def test_a_layer_that_is_unproved_or_contradicted_is_refused(office, firm, texts):
    assert "does not bear the declaration out" in verified(office, firm, CHAIN, *texts)


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("Ida Tarn | 60%", "clear"),
        ("Ida Tarn and Cyrus Marrow | 60%", "clear"),
        ("Others | 60%", "request_information"),
    ],
)
def test_an_adopted_joint_holding_counts_once(office, rest, expected):
    run = office.check(MULLER, people=[DIRECTOR])
    rows = f"{NELL.name} and Gregor Hintermann | 40%\n{rest}"
    document = office.attach(run, f"Register of members of {MULLER.name}\nName | Share\n{rows}")
    office.drain()
    office.post(f"customers/{run['customer_id']}/adoption", document_id=document["document_id"])
    office.drain()
    run = office.finish(verify(office, run, document, despite="The others are small.")["run_id"])
    assert outcome(run) == expected
    assert len(run["ownership"]["beneficial_owners"]["uk"]) >= 2


def test_a_parents_list_that_a_later_one_has_replaced_proves_nothing(office):
    run = office.check(MULLER, "a", people=[PARENT, owner(XAVER) | {"owns": PARENT["name"]}])
    *_, newest = [office.attach(run, members(CORVANE.name, it.name)) for it in (NELL, XAVER)]
    office.on_customer(run, "verification", document_id=newest["document_id"], despite="The first is old.")
    office.drain()
    office.finish(office.post("customers/a/answers", people=[*CHAIN, DIRECTOR])["run_id"])
    own = office.attach(run, members(MULLER.name, CORVANE.name))
    refused = office.on_customer(run, "verification", document_id=own["document_id"])
    assert newest["document_id"] in refused.body["detail"]
