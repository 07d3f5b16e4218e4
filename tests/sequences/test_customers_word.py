"""What a customer says or sends is its own word, and must not get it past a check."""

from dataclasses import replace

import pytest

from kyb.customers.attach import follow_model
from kyb.documents import stored
from kyb.domain.customer.reading import Holder, Reading
from kyb_local.demo import Firm, Person, Stake
from tests.sequences.cast import ALDER, MULLER, NELL, XAVER, declared, owner
from tests.sequences.reading import is_unattended, open_codes
from tests.sequences.test_documents import LIST, NELLS, codes, documents, verify
from tests.support.documents import PNG

ALI = Person("Ali Hassan", "1961-08")
YOUNG_ALI, YOUNG_XAVER = replace(ALI, born="1990-02"), replace(XAVER, born="1990-02")
DIRECTOR = {"name": NELL.name, "roles": ["director"]}
PASSPORT = (
    "Surname\nHASSAN\nGiven names\nALI\nNationality: Utopian\nSex: M\nPlace of birth: Omsk\nHeight: 180"
)
NELLS_LIST = f"Müller GmbH\nShareholder | Share\n{NELL.name} | 100%"


def statuses(run):
    return [hit["status"] for hit in run["screening"]["hits"]]


def verified(office):
    first = office.check(MULLER, people=[NELLS])
    office.finish(verify(office, first, office.attach(first, NELLS_LIST))["run_id"])
    assert office.customer(first)["status"] == "active"
    return first


@pytest.mark.parametrize(
    ("filed", "status"), [(None, "potential"), (ALI.born, "potential"), (YOUNG_ALI.born, "discounted")]
)
@pytest.mark.parametrize("role", ["owner", "director"])
def test_a_declared_date_never_overrules_the_register(office, role, filed, status):
    office.publish(ALI)
    person = replace(ALI, born=filed)
    seat = {"owners": [Stake(person)]} if role == "owner" else {"officers": [person]}
    office.outside.register(replace(ALDER, **seat))
    run = office.check(ALDER, people=[declared(YOUNG_ALI) | {"roles": [role]}])
    assert statuses(run)[0] == status


@pytest.mark.parametrize(("is_on_register", "status"), [(True, "potential"), (False, "discounted")])
def test_a_declared_date_softens_the_watch_only_on_someone_who_was_declared(office, is_on_register, status):
    undated = replace(ALI, born=None)
    office.outside.register(replace(ALDER, owners=[Stake(undated if is_on_register else NELL)]))
    office.check(ALDER, "a", [] if is_on_register else [undated])
    office.outside.register(replace(ALDER, owners=[Stake(NELL)]))
    office.check(ALDER, "a", [YOUNG_ALI], fresh=True)
    office.publish(ALI)
    assert statuses(office.check(ALDER, "a"))[0] == status


@pytest.mark.parametrize(
    ("text", "is_raised"),
    [
        ("Holder | Born | Share\nAli Hassan | 02.02.1990 | 60%\nAli Hassan | 21.08.1961 | 40%", True),
        ("Name: Ali Hassan\nAddress: 4 Quay Street\nDate of birth: 21 August 1961", True),
        ("The rest is held by Ali\nHassan (born 21/08/61).", True),
        ("Holder | Born | Share\nAli Hassan | 02.02.1990 | 60%\nCy Dahl | 21.08.1961 | 40%", False),
        ("Holder | Share\nAli Hassan | 100%", False),
        (f"{PASSPORT}\nDate of birth\n21 AUG /AOUT 61\nDate of issue: 2 May 2020", True),
        ("Name: Ali Hassan\nBorn: 2 FEB 1990\nName: Cy Dahl\nBorn: 21 August 1961", False),
        (f"{PASSPORT}\nDate of birth: 2 FEB 1990\nFather's date of birth: 1961", False),
        ("P<UTOHASSAN<<ALI<<<<<<<<<<<<\n7512345676UTO6108211M3001011<<<<<<<<<<<<<<06", True),
        ("P<UTOHASSAN<<ALI<<<<<<<<<<<<\n7512345676UTO9002021M6101011<<<<<<<<<<<<<<06", False),
    ],
)
def test_a_document_that_gives_the_listed_date_raises_its_own_hit(office, text, is_raised):
    office.publish(ALI)
    first = office.check(ALDER, declaring=[YOUNG_ALI])
    run = office.finish(office.attach(first, text)["run_id"])
    assert ("document_names_listed_party" in codes(run)) == is_raised


def test_a_clearance_does_not_cover_a_later_document_with_the_listed_date(office):
    office.publish(XAVER)
    first = office.check(ALDER)
    run = office.finish(office.attach(first, f"Witnessed by {XAVER.name}.")["run_id"])
    office.on_run(run, "clearances", hit_id=run["screening"]["hits"][0]["id"])
    run = office.finish(office.attach(first, f"Witnessed by {XAVER.name}.\nBorn 2 April 1970")["run_id"])
    assert "document_names_listed_party" in codes(run)


@pytest.mark.parametrize(
    ("content", "name"), [(PNG, "scan.png"), (b"PK\x03\x04 cut short", "list.docx")], ids=["scan", "damaged"]
)
def test_a_document_that_nothing_read_waits_for_a_person_once(office, content, name):
    first = office.check(ALDER)
    run = office.finish(office.attach(first, content, name)["run_id"])
    assert office.queue()[first["customer_id"]]["reasons"] == ["document_not_read"]
    assert office.decide(run, "approve").is_done
    assert [office.check_again(first)["assessment"]["outcome"] for _ in range(2)] == ["clear", "clear"]


def test_a_scan_that_arrives_during_a_run_keeps_it_from_being_clear(office):
    first = office.check(ALDER)
    under_way = office.repeat(first)["run_id"]
    office.attach(first, PNG)
    assert "document_not_read" in codes(office.finish(under_way))


def test_a_verification_answers_for_the_scans_before_it_and_for_no_later_one(office):
    first = office.check(MULLER, people=[NELLS])
    office.attach(first, PNG)
    office.finish(verify(office, first, office.attach(first, NELLS_LIST))["run_id"])
    assert is_unattended(office.customer(first))
    office.attach(first, PNG + b"later")
    office.drain()
    assert open_codes(office.customer(first)) == {"document_not_read"}


@pytest.mark.parametrize(("days", "cases"), [(0, 0), (2, 1)])
def test_an_import_answers_for_the_scans_that_came_with_it(office, days, cases):
    moved = office.finish(office.move_in(ALDER)["run_id"])
    office.wait(days)
    office.attach(moved, PNG)
    office.check_again(moved)
    assert len(office.queue()) == cases


@pytest.mark.parametrize(
    "text",
    [
        LIST,
        "Shareholder | Share\nOtto Brandvik | 100%",
        f"Müller GmbH\nShareholder | Shares\n{NELL.name} | 60\nOtto Brandvik | 40",
        f"Müller GmbH\n{NELL.name} sold 60 shares to Otto Brandvik.",
    ],
)
def test_a_newer_document_that_contradicts_the_owners_ends_their_verification(office, text):
    first = verified(office)
    [earlier] = office.customer(first)["documents"]
    newer = office.attach(first, text)
    assert office.customer(first)["verification"] is None
    assert office.finish(newer["run_id"])["assessment"]["outcome"] != "clear"
    assert newer["document_id"] in office.customer(first)["lapse"]
    assert first["customer_id"] in office.queue()
    assert newer["document_id"] in verify(office, first, earlier).body["detail"]
    assert verify(office, first, earlier, despite="The other is from 2019.").is_done


@pytest.mark.parametrize(
    "text",
    [
        f"Müller GmbH\nGesellschafter | Anteil\n{NELL.name} | 100%",
        "QUILLFEATHER BAKERY LTD\nShareholder | Share\nOtto Brandvik | 100%",
        "Müller GmbH\nInvoice 17, to Otto Brandvik. VAT at 19%\nBeneficiary: Otto Brandvik\nDirector: Nell",
    ],
)
def test_another_document_leaves_a_verification_standing(office, text):
    first = verified(office)
    assert office.attach(first, text)["run_id"] is None
    assert office.customer(first)["verification"]


def test_holders_that_a_model_reads_later_end_a_verification_too(office):
    def show(customer_id, company, document):
        holder = Holder(name="Otto Brandvik", kind="person", pct=100, quote="", page=1, read_by="model")
        lines = stored.load(customer_id, document, company).lines
        stored.store(customer_id, document.sha256, stored.Contents(lines, Reading(holders=(holder,))))
        return set(), False

    first = verified(office)
    document = office.attach(first, "Müller GmbH\nEverything went to Otto Brandvik.")
    assert office.customer(first)["verification"]
    follow_model(first["customer_id"], document["document_id"], show)
    assert office.customer(first)["verification"] is None


def test_a_declared_parents_own_list_contradicts_nothing(office):
    parent = {"name": "Harrow Holding GmbH", "kind": "company", "pct": 100}
    first = office.check(MULLER, people=[parent, owner(NELL) | {"owns": parent["name"]}])
    verify(
        office, first, office.attach(first, "Shareholder | Share\nHarrow Holding GmbH | 100%"), despite="So."
    )
    office.attach(first, f"Shareholder | Share\n{NELL.name} | 100%")
    assert office.customer(first)["verification"]


def objections(office, text, firm=MULLER, **declaration):
    run = office.check(firm, **declaration)
    office.attach(run, text)
    return " ".join(documents(office, run)[0]["objections"])


@pytest.mark.parametrize(
    ("declaration", "proof"),
    [
        ({"people": [NELLS]}, "Gesellschafterin"),
        ({"people": [DIRECTOR], "ends": "regulated"}, "Unternehmensdatenbank der BaFin"),
        ({"people": [DIRECTOR], "entity_kind": "charity"}, "Gemeinnützige Satzung"),
        ({"people": [NELLS], "entity_kind": "sole_trader"}, "Gewerbeanmeldung"),
    ],
)
def test_an_invoice_bears_out_neither_owners_nor_the_lack_of_them(office, declaration, proof):
    assert objections(
        office, f"Rechnung an Müller GmbH, z.H. {NELL.name}\nZahlung 100 % im Voraus", **declaration
    )
    assert not objections(office, f"Müller GmbH\n{proof}\n{NELL.name} 100 %", **declaration)


@pytest.mark.parametrize(
    ("declaration", "in_passing", "proof"),
    [
        ({"ends": "listed"}, "The items listed below are due in 30 days.", "Müller AG is listed on Xetra."),
        ({"ends": "regulated"}, "Quay Bank plc is regulated by the FCA.", "Status: Authorised"),
        ({"entity_kind": "charity"}, "1 ticket, charity gala dinner", "Registered charity 4411"),
    ],
)
def test_the_word_that_ends_a_chain_must_be_said_of_the_customer(office, declaration, in_passing, proof):
    declaration = declaration | {"firm": replace(MULLER, name="Müller AG"), "people": [DIRECTOR]}
    head = f"Müller AG, {NELL.name}\n"
    assert "bears out" in objections(office, head + in_passing, **declaration)
    assert "is an invoice" in objections(office, f"Invoice\n{head}{proof}", **declaration)
    assert not objections(office, head + proof, **declaration)


def test_a_private_company_is_not_listed_whatever_a_document_says(office):
    text = f"Müller GmbH is listed on Xetra.\n{NELL.name}"
    assert "cannot be listed" in objections(office, text, people=[DIRECTOR], ends="listed")


@pytest.mark.parametrize(("name", "is_odd"), [("Müller GmbH", True), ("Harrowgate and Company", False)])
def test_a_limited_company_is_no_sole_trader(office, name, is_odd):
    run = office.check(replace(MULLER, name=name), people=[NELLS], entity_kind="sole_trader")
    assert ("ownership_discrepancy" in codes(run)) == is_odd


def test_a_deed_must_name_the_declared_people_in_their_roles(office):
    people = [
        {"name": NELL.name, "roles": ["settlor", "beneficiary"]},
        {"name": "Cy Dahl", "roles": ["trustee"]},
    ]
    trust = {"firm": Firm("The Quay Trust", None, "JE"), "entity_kind": "trust", "people": people}
    deed = 'The Quay Trust\nThis Deed is made by {} of 4 Mill Lane (the "Settlor")\nTrustee: Mr Cy Dahl\n'
    deed += "Beneficiaries:\nNell Harrowgate, {}"
    assert not objections(office, deed.format(NELL.name, "born 1 May 1983"), **trust)
    assert not objections(office, deed.format(NELL.name, "her Children and Remoter Issue"), **trust)
    found = objections(office, deed.format("Otto Brandvik", "Petra Brandvik"), **trust)
    assert "Otto Brandvik as settlor" in found
    assert "Petra Brandvik as beneficiary" in found


@pytest.mark.parametrize(("column", "born"), [("Geburtsdatum", "1970-01-05"), ("Eintritt", None)])
def test_an_adopted_holder_has_the_documents_birth_date(office, column, born):
    first = office.check(MULLER)
    document = office.attach(first, f"Gesellschafter;{column};Anteil\nOtto Brandvik;05.01.1970;100%")
    office.post(f"customers/{first['customer_id']}/adoption", document_id=document["document_id"])
    assert [it["birth_date"] for it in office.customer(first)["people"]] == [born]


def test_a_son_on_the_register_does_not_hide_his_listed_father(office):
    office.publish(XAVER)
    office.outside.register(replace(ALDER, officers=[YOUNG_XAVER]))
    document = office.attach(office.check(ALDER), f"Lender: {XAVER.name}, born 3 April 1970")
    assert "document_names_listed_party" in codes(office.finish(document["run_id"]))


@pytest.mark.parametrize(
    ("country", "number", "name", "is_one"),
    [
        ("DE", "HRB 990001", "Tannbrück Holz GmbH", False),
        ("US", "990001", "Tannbrück Holz GmbH", False),
        ("DE", "HRB 990001", "Mueller GmbH", True),
        ("DE", "Amtsgericht Kiel HRB 990001", "Tannbrück Holz GmbH", True),
        ("US-DE", "990001", "Tannbrück Holz GmbH", True),
        ("JE", "990001", "Tannbrück Holz GmbH", True),
    ],
)
def test_a_number_that_each_court_gives_out_joins_firms_only_with_a_name(
    office, country, number, name, is_one
):
    firm = replace(MULLER, country=country, number=number)
    first, second = office.check(firm, people=[NELLS]), office.check(replace(firm, name=name))
    assert (first["customer_id"] == second["customer_id"]) == is_one
    assert bool(second["request"]["people"]) == is_one


def test_a_true_match_restricts_no_other_courts_firm_but_is_told(office):
    office.publish(XAVER)
    other = replace(MULLER, name="Tannbrück Holz GmbH")
    office.check(other, "b")
    run = office.check(MULLER, "a", [XAVER])
    assert office.on_run(run, "true-matches", hit_id=run["screening"]["hits"][0]["id"]).is_done
    assert "true_match" in codes(office.check(other, "b"))
    assert office.customer("b")["status"] == "applicant"


@pytest.mark.parametrize(
    ("address", "is_found"),
    [(f"c/o {XAVER.name}, 4 Quay Street", True), (f"c/o Ann Lee, 4 {XAVER.name} Street", False)],
)
def test_the_party_in_whose_care_the_address_is_is_screened_and_watched(office, address, is_found):
    first = office.check(ALDER, address=address)
    office.publish(XAVER)
    office.monitor()
    assert ("document_names_listed_party" in open_codes(office.customer(first))) == is_found


@pytest.mark.parametrize(
    ("name", "is_found"), [("xaver_drozvetkin-passport.txt", True), ("XaverLenzkamp.txt", False)]
)
@pytest.mark.parametrize("is_listed_later", [False, True])
def test_a_files_name_is_screened_and_watched(office, name, is_found, is_listed_later):
    first = office.check(ALDER)
    if not is_listed_later:
        office.publish(XAVER)
    office.attach(first, "See the original.", name)
    office.drain()
    if is_listed_later:
        office.publish(XAVER)
        office.monitor()
    assert ("document_names_listed_party" in open_codes(office.customer(first))) == is_found
