"""Whoever has been named stays watched, whatever limit, list change or move comes between."""

from itertools import islice, product

import pytest

from kyb.batch.book_rows import rows_of
from kyb.screening.entry import Entry, Number
from tests.sequences.cast import ALDER, BIRCH, CEDAR, NELL, XAVER, YELENA, fined
from tests.sequences.client import client_of
from tests.sequences.office import ANALYST, APPROVER, Office
from tests.sequences.reading import is_unattended, open_codes, open_hits, outcome
from tests.sequences.rig.stack import Killed
from tests.sequences.test_book_out import moved_to_a_new_office, written
from tests.sequences.test_own_lists_in_the_book import load

IN_A_TEXT = {"document_names_listed_party"}
ACCOUNT, OTHER_ACCOUNT = "GB29NWBK60161331926819", "GB82WEST12345698765432"


def answer(office, **sent):
    return office.finish(office.post("customers/a/answers", **sent)["run_id"])


def in_a_message(office, lender):
    run = answer(office, message=f"Our new lender is {lender.name}.")
    office.decide(run, "approve")


def in_an_earlier_source_of_funds(office, lender):
    answer(office, business={"source_of_funds": f"A loan from {lender.name}"})
    answer(office, business={"source_of_funds": "Savings"})


def in_an_old_message(office, lender):
    office.post("customers/a/answers", message=f"Our new lender is {lender.name}.")
    office.drain()
    for number in range(5):
        run = answer(office, message=f"That makes {number}.")
    office.decide(run, "approve")


def in_a_document(office, lender):
    office.attach(office.customer("a"), f"Lender: {lender.name}")
    office.drain()


@pytest.mark.parametrize("name", [in_an_earlier_source_of_funds, in_an_old_message])
@pytest.mark.parametrize(("lender", "expected"), [(NELL, set()), (XAVER, IN_A_TEXT)])
def test_a_name_outlasts_the_words_that_it_stood_in(office, name, lender, expected):
    office.check(ALDER, "a")
    name(office, lender)
    office.publish(XAVER)
    office.monitor()
    assert open_codes(office.customer("a")) == expected


def test_a_clearance_outlasts_those_words_too(office):
    office.publish(XAVER)
    run = office.check(ALDER, "a", business={"source_of_funds": f"A loan from {XAVER.name}"})
    office.on_run(run, "clearances", hit_id=open_hits(run)[0]["id"])
    run = answer(office, business={"source_of_funds": "Savings"})
    assert [hit["status"] for hit in run["screening"]["hits"]] == ["cleared"]


@pytest.mark.parametrize("name", [in_a_message, in_an_earlier_source_of_funds, in_a_document])
def test_a_hit_in_a_text_moves_with_the_book_as_a_hit(office, name):
    office.publish(XAVER)
    office.check(ALDER, "a")
    name(office, XAVER)
    with moved_to_a_new_office(written(office, "a")) as new:
        run = new.result(new.customer("a")["latest_run_id"])
        [hit] = open_hits(run)
        assert new.decide(run, "approve").is_refused
        new.on_run(run, "clearances", hit_id=hit["id"])
        assert new.decide(run, "approve").is_done


def test_a_name_in_a_message_is_still_watched_after_the_move(office):
    office.check(ALDER, "a")
    in_a_message(office, YELENA)
    with moved_to_a_new_office(written(office, "a")) as new:
        assert is_unattended(new.customer("a"))
        new.publish(XAVER, YELENA)
        new.monitor()
        assert open_codes(new.customer("a")) == {"sanctions_potential"}


def test_a_name_that_the_row_carries_anyway_is_not_listed_again(office):
    office.publish(XAVER, YELENA)
    office.check(ALDER, "a", business={"source_of_funds": f"A loan from {YELENA.name}"})
    in_a_document(office, XAVER)
    [row] = rows_of(client_of(office).customer("a"), ["owners.txt"])
    assert row["Also watched"] == ""


@pytest.mark.parametrize(("listed", "expected"), [(YELENA, "clear"), (XAVER, "review")])
def test_a_run_does_not_end_on_an_edition_that_has_been_replaced(office, listed, expected):
    run_id = office.start(ALDER, "a", [XAVER])
    office.advance(run_id, until="Conclude")
    office.publish(listed)
    run = office.finish(run_id)
    assert outcome(run) == expected
    assert run["screening"]["lists"] == office.check(BIRCH)["screening"]["lists"]


def test_nor_without_a_list_that_has_been_added(office):
    run_id = office.start(ALDER, "a", [NELL])
    office.advance(run_id, until="Conclude")
    load(office, Entry(id="1", kind="unknown", names=(NELL.name,), topic="own_list"))
    assert open_codes(office.customer(office.finish(run_id))) == {"own_list_potential"}


@pytest.mark.parametrize(("others", "by"), [(10, "pass_id"), (300, "run_id")])
def test_a_document_with_too_many_names_to_watch_is_screened_by_a_run(office, others, by):
    syllables = map("".join, product(("Bal", "Cor", "Dun", "Fen", "Gar", "Hol", "Kil"), "aeiou", "bdfgklmnp"))
    names = [f"Norbert {start}wick" for start in islice(syllables, others)]
    office.check(ALDER, "a")
    office.attach(office.customer("a"), "\n".join(f"Guest: {name}" for name in (*names, XAVER.name)))
    office.monitor()
    assert office.customer("a")["last_screened"][by]
    office.monitor()
    assert len(office.customer("a")["run_ids"]) == 1
    office.publish(XAVER)
    office.monitor()
    assert open_codes(office.customer("a")) == IN_A_TEXT


@pytest.mark.parametrize(("listed", "expected"), [(ACCOUNT, True), ("GB33BUKB20201555555555", False)])
def test_a_former_account_is_watched_and_moves_with_the_book(office, listed, expected):
    def has_a_case_once_listed(office):
        account = (Number(number=listed),)
        load(office, Entry(id="1", kind="unknown", names=("A mule",), numbers=account, topic="own_list"))
        office.monitor()
        return "own_list_potential" in open_codes(office.customer("a"))

    office.check(ALDER, "a", iban=ACCOUNT)
    office.check(ALDER, "a", iban=OTHER_ACCOUNT)
    sheet = written(office, "a")
    assert has_a_case_once_listed(office) == expected
    with moved_to_a_new_office(sheet) as new:
        assert has_a_case_once_listed(new) == expected


def test_metadata_moves_with_the_book(office):
    office.check(ALDER, "a", metadata={"channel": "reseller; tier 2", "é": [1]})
    office.check(ALDER, "a")
    assert written(office, "a").entries[0].request.metadata == {"channel": "reseller; tier 2", "é": [1]}


def test_an_undecided_finding_reaches_the_other_references_at_once(office):
    office.publish(XAVER)
    office.check(ALDER, "a"), office.check(BIRCH, "another company")
    run = office.check(ALDER, "b", [XAVER])
    assert open_codes(office.customer("a")) == {"earlier_finding_open"}
    assert is_unattended(office.customer("another company"))

    hit_id = open_hits(run)[0]["id"]
    office.on_run(run, "clearances", hit_id=hit_id)
    assert is_unattended(office.customer(office.check(ALDER, "a")))
    office.on_run(run, "withdrawals", hit_id=hit_id)
    assert open_codes(office.customer("a")) == {"earlier_finding_open"}


def test_a_finding_that_a_reference_has_accepted_does_not_come_back_to_it(office):
    office.outside.report(fined(ALDER))
    for firm in (CEDAR, ALDER):
        assert office.decide(office.check(firm, firm.number), "approve").is_done
        assert outcome(office.check(firm, f"{firm.number} again")) == "review"
        assert is_unattended(office.customer(firm.number))


@pytest.mark.parametrize(("lowered", "expected"), [(True, set()), (False, {"earlier_finding_open"})])
def test_an_imported_high_rating_counts_until_it_is_lowered(office, lowered, expected):
    office.move_in(ALDER, "a", rating="high")
    office.drain()
    if lowered:
        office.on_customer(office.customer("a"), "rating", level="low")
    assert open_codes(office.customer(office.check(ALDER, "b"))) == expected


@pytest.mark.parametrize(("console", "status"), [("on", "applicant"), ("off", "active")])
def test_lowering_a_rating_is_no_second_person(console, status):
    with Office({"KYB_CONSOLE": console}) as office:
        office.move_in(ALDER, "a", status="applicant", rating="high")
        office.drain()
        office.on_customer(office.customer("a"), "rating", APPROVER if console == "on" else None, level="low")
        assert office.customer(office.check(ALDER, "a"))["status"] == status


@pytest.mark.parametrize(("firm", "status"), [(CEDAR, 409), (ALDER, 200)])
def test_closing_an_applicant_does_not_make_a_file_its_second_person(office, firm, status):
    office.on_customer(office.check(firm, "a"), "closure", ANALYST)
    assert office.move_in(firm, "b", APPROVER, approved_on="2020-01-06").status == status


def test_an_erasure_removes_the_hint_of_an_entry_that_was_never_written(office):
    def die():
        raise Killed

    office.before_entry = die
    with office.dying():
        office.move_in(BIRCH, "a")
    office.move_in(ALDER, "a", status="closed", ended_on="2015-01-05")
    office.drain()
    assert office.on_customer(office.customer("a"), "erasure").is_done
    assert not [key for key, rows in office.tables.partitions.items() if rows and "known#" in str(key)]


def test_a_documents_name_is_screened_when_a_list_returns_to_an_earlier_version(office):
    office.publish(XAVER)
    office.monitor()
    run = office.check(ALDER, "a")
    office.publish()
    office.attach(run, f"Loan from {XAVER.name}")
    office.publish(XAVER)
    office.monitor()
    assert open_codes(office.customer("a")) == {"document_names_listed_party"}
