"""A document that shows other owners counts, whether a register or a verification gave the known ones."""

import pytest

from tests.sequences.cast import ALDER, MULLER, NELL
from tests.sequences.reading import is_unattended, open_codes, outcome
from tests.sequences.test_documents import NELLS, verify

MEMBERS = "Register of members of Alderquoit Tools Ltd\nName | Share\n"
HEAD = "Shareholders of Müller GmbH\nName | Share\n"
NELLS_LIST, GREGORS_LIST = f"{HEAD}{NELL.name} | 100%", f"{HEAD}Gregor Hintermann | 100%"


@pytest.mark.parametrize(
    "text",
    [
        f"{MEMBERS}Gregor Hintermann | 100%",
        f"{MEMBERS}Perpetua Glassbrook | 60%\nGregor Hintermann | 40%",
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
