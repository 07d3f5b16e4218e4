"""What a document says beside a name counts, and an ordinary one still needs no override."""

import pytest

from tests.sequences.cast import ALDER, MULLER, NELL
from tests.sequences.test_documents import NELLS, documents, verify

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
        ("Karel Erben", "clear"),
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
