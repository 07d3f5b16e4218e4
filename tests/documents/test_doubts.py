"""A document passes only if it affirms the declaration and leaves nothing unaccounted for."""

import pytest

from kyb.documents.borne_out import mention
from kyb.documents.doubts import doubts_about
from kyb.documents.formats import plain
from kyb.documents.holders import read_holders
from kyb.documents.passages import examine
from kyb.documents.stored import Contents
from kyb.domain.customer.reading import Reading
from kyb.domain.customer.state import Customer
from kyb.domain.run.request import DeclaredParty

FEN = "Fen Textiles Ltd"
HEAD = f"Register of members of {FEN}\n"
LIST = "Name | Share\nAnn Lee | 100%\n"
ANN = {"name": "Ann Lee", "pct": 100}
PARENT = {"name": "Quay Capital plc", "kind": "company", "pct": 100}
HELD = f"{HEAD}Name | Share\nQuay Capital plc | 100%\n"
DEED = "The Fen Trust\nSettlor: Ann Lee\nTrustee: Cy Dahl\nBeneficiary: Ida Lee\n"
IN_DEED = {"Ann Lee": "settlor", "Cy Dahl": "trustee", "Ida Lee": "beneficiary"}


def contents(text, company=FEN):
    lines = list(plain.read(text))
    return Contents(lines, Reading(holders=tuple(read_holders(lines, company))))


def doubts(text, people=(ANN,), name=FEN, **declared):
    customer = Customer(customer_id="c", name=name, country="IE", number="700007", people=people, **declared)
    read = contents(text, name)
    return list(doubts_about(read, examine(read, [name], customer.people), [name], customer))


def assert_says(found, expected):
    said = " ".join(doubt.sentence for doubt in found)
    assert expected in said if expected else not said


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("FEN TEXTILES LIMITED SHARE REGISTER\nCompany number: 700007", ""),
        (f"Marrow Accountants LLP\n4 Mill Lane, Milton Keynes\n{HEAD}Status: Active", ""),
        ("Register of members of Fen Textiles Holdings Ltd", "does not name Fen Textiles Ltd"),
        ("Register of members of Fen Textiles (UK) Ltd", "does not name Fen Textiles Ltd"),
        ("Register of members of Fen Textiles 2 Ltd", "does not name Fen Textiles Ltd"),
        ("Shareholders of Marrow & Fen Textiles Ltd", "does not name Fen Textiles Ltd"),
        ("Shareholders", ""),
        (f"Prepared for {FEN}\nShareholders of Nordlicht Trading Ltd", "Nordlicht Trading Ltd"),
        (f"{HEAD}Company number: 123456", "123456"),
        (f"{HEAD}Status: Dissolved on 3 May 2024", "may have ended"),
        (f"{HEAD}Registered office: 12 Valiasr Street, Tehran, Iran", "names Iran"),
        (f"{FEN}\nFormer members", "now holds"),
    ],
)
def test_it_must_be_about_this_very_company_as_it_is_declared(head, expected):
    assert_says(doubts(f"{head}\n{LIST}"), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{LIST}Certified by Otto Brandvik, Solicitor\nPetra Kranz\nSecretary", ""),
        ("Name | Address | Shares\nLee, Ann Marie | Rose Cottage, Chipping Norton | 1", ""),
        ("Ann Lee, who lives in Chipping Norton, holds 100% of the shares.", ""),
        ("Ann Lee is the sole shareholder.", ""),
        (f"{LIST}A member may transfer shares to a nominee.", ""),
        ("Name | Share | Date ceased\nAnn Lee | 100% | 03/03/2026", "than a plain holding"),
        ("Name | Share\nAnn Lee (as executor) | 100%", "than a plain holding"),
        ("Name | Share\nAnn Lee FBO Otto Brandvik | 100%", "now holds"),
        ("Name | Share\nAnn Lee, Otto Brandvik | 100%", "now holds"),
        ("Name | Joint holder | Share\nAnn Lee | Otto Brandvik | 100%", "names Otto Brandvik"),
        (f"{LIST}Otto Brandvik has a call option over the shares.", "names Otto Brandvik"),
        ("Name | Share\nAnn Lee | 100%\nThe votes are Otto Brandvik's.\nCy Dahl | 0%", "Otto Brandvik"),
        (f"{LIST}Kontrolliert durch: Otto Brandvik", "names Otto Brandvik"),
        (f"{LIST}Otto Brandvik receives all dividends.", "names Otto Brandvik"),
        (f"{LIST}Are any shares held as nominee? ☒ Yes ☐ No", "for somebody else"),
        (f"{LIST}Are any shares held as nominee? ☐ Yes ☒ No", ""),
        (f"{LIST}She lives in Tehran, Iran.", "names Iran"),
        (f"{LIST}The beneficial owner is A. Lee.\nYours faithfully, Otto Brandvik, Partner", ""),
        ("Name | Share | Remarks\nAnn Lee | 100% | Transferred from Otto Brandvik", ""),
        ("Name | Share | From | To\nAnn Lee | 100% | 2015 | 2020", "than a plain holding"),
        ("The sole shareholder is the husband of Ann Lee.", "now holds"),
        ("Ann Lee held 100% of the shares.", "now holds"),
        ("Ann Lee does not hold 100% of the shares.", "now holds"),
        ("Ann Lee holds a proxy for 100% of the shares.", "now holds"),
        ("Ann Lee holds 100% of the B shares.", "now holds"),
        ("Issued capital: 1,000 shares\nName | Shares | Paid up\nAnn Lee | 10 | 100%", "now holds"),
    ],
)
def test_an_owner_must_hold_now_and_alone(text, expected):
    assert_says(doubts(HEAD + text), expected)


@pytest.mark.parametrize(("votes", "expected"), [(20, ""), (80, "share of 80%")])
def test_a_small_holder_may_have_the_votes(votes, expected):
    text = f"Name | % of shares | % of votes\nAnn Lee | 80% | {100 - votes}%\nCy Dahl | 20% | {votes}%"
    assert_says(doubts(HEAD + text, [ANN | {"pct": 80}]), expected)


@pytest.mark.parametrize(
    ("pct", "text", "expected"),
    [
        (100, f"Register of members of Quay Capital plc\n{LIST}", ""),
        (100, f"Register of members of Marrow Capital plc\n{LIST}", "now holds a share of Quay"),
        (100, "Quay Capital plc is wholly owned by Ann Lee.", ""),
        (None, "Signed: Ann Lee, Director", "could not be read"),
    ],
)
def test_an_owner_further_up_must_hold_the_parent(pct, text, expected):
    assert_says(doubts(HELD + text, [PARENT, ANN | {"pct": pct, "owns": PARENT["name"]}]), expected)


@pytest.mark.parametrize(
    ("ends", "affirms", "does_not"),
    [
        ("listed", "is listed on the London Stock Exchange", "was listed on the London Stock Exchange"),
        ("regulated", "is regulated by the Central Bank of Ireland", "has an authorised share capital"),
        ("public_body", "is a public body", "is a supplier to the government"),
        ("no_owners", "is a registered charity", "has articles of association"),
        ("dispersed", "has no holder of 25% or more", "has two members"),
    ],
)
def test_an_end_must_be_affirmed_of_that_party(ends, affirms, does_not):
    people = [PARENT | {"ends": ends}]
    assert not doubts(f"{HELD}Quay Capital plc {affirms}.", people)
    for text in (f"Quay Capital plc {does_not}.", f"Marrow Bank plc {affirms}.", ""):
        assert_says(doubts(HELD + text, people), "bears out")


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Signed by the Settlor in the presence of Otto Brandvik of St Helier", None),
        ("The Trustees shall hold the Trust Fund for the Beneficiaries.", None),
        ("The first Protector shall be Otto Brandvik.", "protector"),
        ("Signed as a deed by Otto Brandvik, Protector", "protector"),
        ("SCHEDULE 2 - BENEFICIARIES\n1. Ida Lee\n2. Otto Brandvik", "beneficiary"),
        ("Name | Role\nOtto Brandvik | Co-Trustee", "trustee"),
    ],
)
def test_whoever_has_a_role_in_a_deed_must_be_declared(text, role):
    people = [{"name": name, "roles": [it]} for name, it in IN_DEED.items()]
    found = doubts(DEED + text, people, "The Fen Trust", entity_kind="trust")
    assert_says(found, f"Otto Brandvik as {role}" if role else "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Cy Dahl is the sole shareholder of {FEN}.", ["Cy Dahl"]),
        (f"{FEN} is now wholly owned by Quay Capital plc.", ["Quay Capital plc"]),
        (f"{FEN} is the sole shareholder of Quay Capital plc.", []),
        (f"Quay Capital plc is a wholly owned subsidiary of {FEN}.", []),
        (f"Cy Dahl was the sole shareholder of {FEN}.", []),
        (f"{HEAD}Name | Share\nAnn and Bo Lee | 100%", ["Ann Lee", "Bo Lee"]),
    ],
)
def test_who_holds_the_whole(text, expected):
    assert [it.name for it in contents(text).reading.holders if it.pct == 100] == expected


@pytest.mark.parametrize("name", ["Undisclosed Investor", "Name Withheld", "Mr and Mrs Lee", "Not known"])
def test_a_placeholder_is_no_person(name):
    assert DeclaredParty(name=name).as_party().kind == "company"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MUELLER, Juergen Karl, geb. 01.02.1960: 60,00 %; WEISS, Dr. Anna: 40 Prozent", (True, "found")),
        ("60% Jurgen Muller and 40% Anna Weiss", (True, "found")),
        ("Jürgen Müller 40%, Anna Weiß 60%", (True, "differs")),
        ("Jürgen Müller, Hauptstr. 60", (True, "not_found")),
        ("Jürgen Müllerschön 60%", (False, "not_found")),
    ],
)
def test_what_is_shown_of_a_declared_person(text, expected):
    entry = DeclaredParty(name="Jürgen Müller", pct=60)
    found = mention(entry, examine(contents(text), [FEN], [entry]))
    assert (found.name_found, found.share) == expected


def test_a_legal_form_in_brackets_is_no_remark():
    holder = DeclaredParty(name="Tannwald UG (haftungsbeschränkt)", kind="company", pct=100)
    assert_says(doubts(f"{HEAD}Name | Share\n{holder.name} | 100%", (holder,)), "")
