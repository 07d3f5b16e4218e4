"""A document that shows other owners counts, whether a register or a verification gave the known ones."""

from dataclasses import replace

import pytest

from kyb.steps import discrepancies
from kyb_local.demo import Stake
from tests.sequences.cast import ALDER, MULLER, NELL
from tests.sequences.reading import codes, is_unattended, open_codes, outcome
from tests.sequences.test_documents import NELLS, verify

MEMBERS = "Register of members of Alderquoit Tools Ltd\nName | Share\n"
HEAD = "Shareholders of Müller GmbH\nName | Share\n"
NELLS_LIST, GREGORS_LIST = f"{HEAD}{NELL.name} | 100%", f"{HEAD}Gregor Hintermann | 100%"


@pytest.mark.parametrize(
    "text",
    [
        f"{MEMBERS}Gregor Hintermann | 100%",
        "Alderquoit Tools Ltd\nPerpetua Glassbrook transferred 100 shares to Gregor Hintermann.",
        f"{MEMBERS}Perpetua Glassbrook | 60%\nGregor Hintermann | 40%",
        f"{MEMBERS}Perpetua Glassbrook | 40%\nAda Birch | 20%\nBo Cole | 20%\nCy Dahl | 20%",
        "Perpetua Glassbrook holds 100% of Alderquoit Tools Ltd as nominee for Gregor Hintermann.",
    ],
)
def test_a_document_against_the_register_stays_open_until_a_person_decides(office, text):
    run = office.check(ALDER, "a")
    office.attach(run, text)
    assert open_codes(office.customer("a")) == {"ownership_discrepancy"}
    run = office.check_again(run)
    assert outcome(run) == "review"
    assert office.decide(run, "approve").is_done
    assert is_unattended(office.customer(office.check_again(run)))


@pytest.mark.parametrize(
    "text",
    [
        f"{MEMBERS}Perpetua Glassbrook | 100%",
        f"{MEMBERS}Mrs P Glassbrook | 100%",
        "Alderquoit Tools Ltd\nIf the holders of 75% of the shares wish to sell, all must sell.",
        "Alderquoit Tools Ltd\nGareth Trevelyan transferred 100 shares to Perpetua Glassbrook.",
        "Articles of Alderquoit Tools Ltd\nA member may transfer shares to a nominee, to be held on trust.",
        f"{MEMBERS}Perpetua Glassbrook | 75%\nGregor Hintermann | 25%",
        "Register of members of Nordlicht Trading Ltd\nName | Share\nGregor Hintermann | 100%",
        "Invoice to Alderquoit Tools Ltd from Gregor Hintermann. VAT at 20%.",
    ],
)
def test_a_document_that_fits_the_register_opens_nothing(office, text):
    office.attach(office.check(ALDER, "a"), text)
    office.drain()
    assert is_unattended(office.customer("a"))


@pytest.mark.parametrize("texts", [(NELLS_LIST, GREGORS_LIST), (GREGORS_LIST, NELLS_LIST)])
def test_the_order_of_two_documents_does_not_decide_a_verification(office, texts):
    run = office.check(MULLER, people=[NELLS])
    documents = {text: office.attach(run, text) for text in texts}
    refused = verify(office, run, documents[NELLS_LIST])
    assert refused.is_refused
    assert documents[GREGORS_LIST]["document_id"] in refused.body["detail"]


def test_the_list_from_before_a_sale_is_no_objection(office):
    run = office.check(MULLER, people=[NELLS | {"name": "Gregor Hintermann"}])
    assert verify(office, run, office.attach(run, GREGORS_LIST)).is_done
    after_sale = office.attach(run, NELLS_LIST)
    office.drain()
    office.post(f"customers/{run['customer_id']}/answers", people=[NELLS])
    office.drain()
    assert verify(office, run, after_sale).is_done


@pytest.mark.parametrize(("text", "status"), [(NELLS_LIST, "active"), (GREGORS_LIST, "applicant")])
def test_overruling_a_document_is_no_way_round_an_approval_by_two(office, text, status):
    office.post("policy", text='[four_eyes]\nalways = ["approve"]', reason="Board.")
    run = office.check(MULLER, "a", people=[NELLS])
    office.finish(verify(office, run, office.attach(run, text), despite="I rang her.")["run_id"])
    assert office.customer("a")["status"] == status


@pytest.mark.parametrize(
    ("holder", "reasons"), [("Gregor Hintermann", {"ownership_discrepancy"}), ("Perpetua Glassbrook", set())]
)
def test_a_document_that_came_while_the_register_was_down_is_compared_afterwards(office, holder, reasons):
    office.outside.down.add("companies_house")
    run = office.check(ALDER, "a")
    office.attach(run, f"{MEMBERS}{holder} | 100%")
    office.drain()
    office.outside.down.clear()
    office.wait(1)
    assert codes(office.check_again(run)) == reasons


def test_a_later_document_is_set_beside_the_owners_of_an_imported_customer(office):
    office.move_in(MULLER, "a", people=[NELLS])
    office.drain()
    office.wait(2)
    office.attach(office.customer("a"), NELLS_LIST)
    assert is_unattended(office.customer("a"))
    office.attach(office.customer("a"), GREGORS_LIST)
    assert open_codes(office.customer("a")) == {"ownership_discrepancy"}


@pytest.mark.parametrize(
    ("message", "is_refused"),
    [
        (f"{NELL.name} holds the shares as nominee for Gregor Hintermann.", True),
        ("The list is attached.", False),
    ],
)
def test_a_nominee_in_the_customers_message_is_an_objection(office, message, is_refused):
    run = office.check(MULLER, "a")
    office.finish(office.post("customers/a/answers", people=[NELLS], message=message)["run_id"])
    assert verify(office, run, office.attach(run, NELLS_LIST)).is_refused == is_refused


def test_a_document_that_a_run_had_no_time_to_compare_waits_for_a_reader(office, monkeypatch):
    office.outside.down.add("companies_house")
    run = office.check(ALDER, "a")
    office.attach(run, f"{MEMBERS}Perpetua Glassbrook | 100%")
    office.outside.down.clear()
    office.wait(1)
    monkeypatch.setattr(discrepancies, "TIME_S", -1)
    assert codes(office.check_again(run)) == {"document_not_read"}


def test_the_list_from_before_a_registered_sale_is_no_discrepancy(office):
    run = office.check(ALDER, "a")
    office.attach(run, f"{MEMBERS}Perpetua Glassbrook | 100%")
    office.outside.register(replace(ALDER, owners=[Stake(NELL)]))
    for _ in range(2):
        office.check(ALDER, "a", fresh=True)
    assert open_codes(office.customer("a")) - {"earlier_finding_open"} == {"owners_changed"}


@pytest.mark.parametrize(
    ("holder", "left"), [("Gregor Hintermann", {"ownership_discrepancy"}), (NELL.name, set())]
)
def test_a_document_that_came_during_an_outage_is_set_beside_approved_owners(office, holder, left):
    office.outside.register(replace(ALDER, owners=[]))
    run = office.check(ALDER, "a", people=[NELLS | {"roles": ["owner"]}])
    office.attach(run, f"{MEMBERS}Otto Brandvik | 100%")
    assert office.decide(run, "approve").is_done
    office.outside.down.add("tavily")
    office.check(ALDER, "a", fresh=True)
    assert "source_unavailable" in open_codes(office.customer("a"))
    office.attach(run, f"{MEMBERS}{holder} | 100%")
    office.outside.down.clear()
    office.wait(1)
    office.check(ALDER, "a", fresh=True)
    assert open_codes(office.customer("a")) == left
