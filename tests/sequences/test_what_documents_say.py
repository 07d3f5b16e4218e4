"""What a document says beside a name counts, and an ordinary one still needs no override."""

import pytest

from tests.sequences.cast import ALDER, MULLER, NELL, XAVER
from tests.sequences.test_documents import NELLS, codes, documents, verify

HEAD = "Shareholders of Müller GmbH\n"
ROW = f"{NELL.name} | 100%"
HOLDS = f"{NELL.name} holds 100% of the shares"
PARENT = {"name": ALDER.name, "kind": "company", "country": "GB", "number": ALDER.number, "pct": 100}


def objections(office, people, text):
    first = office.check(MULLER, people=people)
    office.attach(first, HEAD + text)
    return " ".join(documents(office, first)[0]["objections"])


def adopted(office, text, people=()):
    first = office.check(MULLER, people=[{"name": "Otto Brandvik", "roles": ["director"]}, *people])
    document = office.attach(first, HEAD + text)
    adoption = office.post(f"customers/{first['customer_id']}/adoption", document_id=document["document_id"])
    return office.finish(adoption["run_id"]), document


@pytest.mark.parametrize(
    ("text", "is_nominee"),
    [
        (f"Name | Share | Remark\n{ROW} | held as nominee for Gregor Hintermann", True),
        (f"Name | Share\n{NELL.name} (as trustee of the Hintermann Family Trust) | 100%", True),
        (f"Name | Anteil\n{NELL.name} (treuhänderisch für Gregor Hintermann) | 100%", True),
        (f"Name | Share\n{NELL.name} (nominee) | 100%", True),
        (f"Name | Share | Beneficial owner\n{ROW} | Gregor Hintermann", True),
        (f"Name | Share | Held as nominee\n{ROW} | Yes", True),
        (f"Name | Share\n{ROW}\nBeneficial owner: Gregor Hintermann", True),
        (f"{NELL.name} hält 100 % der Geschäftsanteile treuhänderisch für Gregor Hintermann.", True),
        (f"{HOLDS}. She holds them not for herself but on\nbehalf of Gregor Hintermann.", True),
        (f"Name | Share | UBO\n{ROW} | Gregor Hintermann", True),
        (f"Name | Share | UBO | Beneficially held\n{ROW} | {NELL.name} | Yes", False),
        (f"Name | Share | Beneficially held\n{ROW} | No", True),
        (f"{HOLDS}.\nThe beneficial owner of the shares is Gregor Hintermann.", True),
        (f"{HOLDS}.\nWirtschaftlich Berechtigter ist Gregor Hintermann.", True),
        (f"{HOLDS}.\nGregor Hintermann is their beneficial owner.", True),
        (f"{HOLDS}. The beneficial owner of Müller GmbH is {NELL.name}.", False),
        (f"Name | Share\n{NELL.name}* | 100%\n* Nominee of Gregor Hintermann", True),
        (f"Name | Anteil | Bemerkung\n{ROW} | Treuhand für Gregor Hintermann", True),
        (f"{NELL.name}, who is not a director, holds 100% of the shares as nominee for Cy Dahl.", True),
        (f"{HOLDS} for Gregor Hintermann.", True),
        (f"{HOLDS} in her own name and not as a nominee.", False),
        (f"Name;Shares;%;Beneficially held\n{NELL.name};100;100%;No", True),
        (f"{HOLDS}.\nBeneficial owner: Same As Above\nNominee shareholder: N/A", False),
        (f"Name | Share | Beneficial owner\n{ROW} | {NELL.name}", False),
        (f"Name | Share | Beneficial owner | Held as nominee\n{ROW} | Yes | No", False),
        (f"{HOLDS}. Signed on behalf of the board by Otto Brandvik.", False),
        (f"{HOLDS}. None of the shares is held on trust or as nominee.", False),
        (f"{HOLDS}.\nAre any shares held as nominee? No\nAuditor: Nordwest Treuhand GmbH", False),
    ],
)
def test_a_stated_nominee_is_not_verified_as_the_owner(office, text, is_nominee):
    said = objections(office, [NELLS], text)
    assert "for somebody else" in said if is_nominee else not said


@pytest.mark.parametrize(
    ("people", "text", "objection"),
    [
        ([PARENT], f"Name | Country | Share\n{ALDER.name} | British Virgin Islands | 100%", "Virgin Islands"),
        ([PARENT], f"{ALDER.name} (company no. 1234567) holds 100% of the shares.", "1234567"),
        ([PARENT], f"Name | Country | Company number | Share\n{ALDER.name} | UK | {ALDER.number} | 100%", ""),
        ([PARENT], f"{ALDER.name} holds 100% of the shares in Müller GmbH, Germany, HRB 990001.", ""),
        ([NELLS], f"Name | Share | Address\n{ROW} | Tehran, Iran", "Iran"),
        ([NELLS], f"{NELL.name}, of Tehran, holds 100% of the shares.", "Iran"),
        ([NELLS], f"Shareholder 1\nName: {NELL.name}\nCountry: Iran\nShares: 100%", "Iran"),
        ([NELLS], f"Name | Share | Born\n{ROW} | 15.01.1950", "1950-01-15"),
        ([NELLS], f"Name | Share | Born | Address\n{ROW} | 15.10.1983, Tehran | 4 Iran Road, Leeds", ""),
        ([NELLS], f"Name | Share | Wohnsitz\n{ROW} | Schiras (Iran)", "Iran"),
        ([NELLS], f"Name | Share | Location\n{ROW} | Tehran, Iran", "Iran"),
        ([PARENT], f"Name | Share | Contact | Voting\n{ALDER.name} | 100% | Jordan Pike | NO", ""),
        ([NELLS | {"name": "Karel Erben"}], "Name | Share\nKarel Erben | 100%", ""),
        ([NELLS], f"Name | Share | Place of birth | Residence\n{ROW} | Tehran, Iran | Hamburg", ""),
        ([NELLS], f"Name | Share | Place of birth | Residence\n{ROW} | Hamburg | Tehran, Iran", "Iran"),
    ],
)
def test_a_holders_particulars_are_compared_with_the_declared_ones(office, people, text, objection):
    said = objections(office, people, text)
    assert objection in said if objection else not said


@pytest.mark.parametrize(("place", "outcome"), [("Tehran, Iran", "review"), ("Kiel, Germany", "clear")])
def test_an_adopted_holder_keeps_the_country(office, place, outcome):
    run, document = adopted(office, f"Name | Share | Address\n{ROW} | {place}")
    assert office.finish(verify(office, run, document)["run_id"])["assessment"]["outcome"] == outcome


def test_an_adopted_company_takes_the_place_of_its_declared_namesake(office):
    above = NELLS | {"owns": ALDER.name}
    text = f"Name | Register | Share\n{ALDER.name} | Amtsgericht Kiel HRB 880961 | 100%"
    run, _ = adopted(office, text, [PARENT, above])
    parent, _ = office.customer(run)["people"]
    assert (parent["country"], parent["number"]) == ("DE", "HRB 880961")


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("Hintermann Familienstiftung", "request_information"),
        ("Erbengemeinschaft Hintermann", "request_information"),
        ("Familie Hintermann", "request_information"),
        ("Hintermann Erben", "request_information"),
        ("Karel Erbenich", "clear"),
    ],
)
def test_an_organisation_is_not_adopted_as_a_person(office, name, outcome):
    run, document = adopted(office, f"Name | Share\n{name} | 100%")
    assert office.finish(verify(office, run, document)["run_id"])["assessment"]["outcome"] == outcome


@pytest.mark.parametrize(
    ("text", "screening"),
    [
        ("Subject: Owners\nContent-Transfer-Encoding: base64\n\nWGF2ZXIgRHJvenZldGtpbg==", "partial"),
        (r"{\rtf1\ansi Investor: Xaver Droz{\b vetkin}.}", "partial"),
        ("<p>Xaver Droz<b>vetkin</b></p>", "partial"),
        ("From: Nell <nell@example.org>\nSubject: Owners\n\nNothing has changed.", "full"),
    ],
)
def test_text_in_an_encoding_of_its_own_waits_for_a_reader(office, text, screening):
    assert office.attach(office.check(ALDER), text, "saved")["screening"] == screening


@pytest.mark.parametrize(
    ("name", "reasons"), [("上海黑龙航运有限公司", ["name_not_compared"]), ("Иван Петров", [])]
)
def test_a_holder_that_no_list_can_be_searched_for_is_never_clear(office, name, reasons):
    first = office.check(MULLER, people=[NELLS | {"pct": 80}])
    document = office.attach(first, f"{HEAD}Name | Share\n{NELL.name} | 80%\n{name} | 20%")
    run = office.finish(verify(office, first, document)["run_id"])
    assert [code for code in codes(run) if code == "name_not_compared"] == reasons


@pytest.mark.parametrize(("name", "is_done"), [(XAVER.name, False), ("Otto Brandvik", True)])
def test_an_approval_waits_for_the_check_of_a_document_with_a_hit(office, name, is_done):
    office.publish(XAVER)
    first = office.check(ALDER)
    office.attach(first, f"Investor: {name}.")
    assert office.decide(first, "approve").is_done == is_done


@pytest.mark.parametrize(("name", "outcome"), [(XAVER.name, "review"), ("Otto Brandvik", "clear")])
def test_a_hit_in_a_closed_customers_document_is_known_under_its_next_reference(office, name, outcome):
    office.publish(XAVER)
    first = office.check(ALDER, "old")
    office.on_customer(first, "closure")
    office.attach(first, f"Investor: {name}.")
    office.drain()
    assert bool(office.queue()) == office.on_customer(first, "closure").is_done == (outcome == "review")
    assert (office.customer(first)["status"], office.queue()) == ("closed", {})
    assert office.check(ALDER, "new")["assessment"]["outcome"] == outcome


@pytest.mark.parametrize(("later", "outcome"), [("Lender", "review"), ("Courier", "clear")])
def test_a_clearance_holds_for_the_words_that_were_read(office, later, outcome):
    office.publish(XAVER)
    first = office.check(ALDER)
    run = office.finish(office.attach(first, f"Delivery note 1\n\nCourier: {XAVER.name}.")["run_id"])
    office.on_run(run, "clearances", hit_id=run["screening"]["hits"][0]["id"])
    run = office.finish(office.attach(first, f"Paper 2\n\n{later}: {XAVER.name}.")["run_id"])
    assert run["assessment"]["outcome"] == outcome
    for hit in run["screening"]["hits"]:
        office.on_run(run, "clearances", hit_id=hit["id"])
    assert office.check_again(first)["assessment"]["outcome"] == "clear"


def test_an_older_run_does_not_accept_an_applicant_whose_document_has_a_hit(office):
    office.publish(XAVER)
    first = office.check(MULLER, people=[NELLS])
    verify(office, first, office.attach(first, f"{HEAD}Name | Share\n{ROW}"))
    office.attach(first, f"Investor: {XAVER.name}.")
    office.drain()
    assert office.customer(first)["status"] == "applicant"
