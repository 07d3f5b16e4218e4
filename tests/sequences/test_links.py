"""Links between customers, and the clearances that they put on offer."""

from dataclasses import replace

import pytest

from kyb.customers import spread
from kyb.customers import upgrade as upgrading
from kyb.storage import tie_index, upgrade
from kyb_local.demo import Firm, Person, Post, Stake
from tests.sequences.cast import ALDER, BIRCH, CEDAR, MULLER, NELL, XAVER, YELENA, declared, owned_by
from tests.sequences.reading import codes, open_codes, open_hits, outcome

PARENT = Firm("HOLLOWMERE HOLDINGS LTD", "99000090", owners=[Stake(Person("Ottilie Brackwater"))])
IBAN = "GB82WEST12345698765432"
STRONG, LOOSE = {"linked_to_rejected"}, {"loosely_linked_to_rejected"}


def director(**details):
    return {"people": [declared(NELL) | {"roles": ["director"]} | details]}


def check(office, firm, **request):
    office.outside.register(PARENT)
    # Each invented firm would otherwise have the same address.
    office.outside.register(replace(firm, address=f"{firm.number} Mill Lane, Thornby"))
    return office.check(firm, firm.name[:5], **request)


def link_codes(run):
    return codes(run) & (STRONG | LOOSE)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (director(), director(name="HARROWGATE, Nell Mary", birth_date="1983-10-02"), STRONG),
        (director(), director(name="Nel Harrowgate"), STRONG),
        (director(), director(birth_date="1951-01"), set()),
        (director(), director(birth_date=None), LOOSE),
        (director(), director(roles=[]), LOOSE),
        ({"iban": IBAN}, {"iban": IBAN}, STRONG),
        ({"address": "4 Quay Street, Thornby"}, {"address": "4 QUAY STREET THORNBY"}, LOOSE),
    ],
    ids=["director", "short name", "namesake", "bare name", "no role", "account", "address"],
)
def test_what_is_shared_with_a_rejected_customer_decides_the_reason(office, first, second, expected):
    office.decide(check(office, ALDER, **first), "reject")
    run = check(office, BIRCH, **second)
    assert link_codes(run) == expected
    links = [(link["reference"], link["status"]) for link in office.customer(run)["links"]]
    assert links == ([("ALDER", "rejected")] if expected else [])


@pytest.mark.parametrize("holder", [NELL, PARENT], ids=["person", "company"])
def test_a_new_rejection_reaches_a_customer_with_the_same_owner(office, holder):
    alder, birch = (check(office, owned_by(firm, holder)) for firm in (ALDER, BIRCH))
    assert (outcome(birch), holder.name.split()[-1] in office.customer(birch)["links"][0]["through"]) == (
        "clear",
        True,
    )
    customer = office.customer(birch)
    assert office.get(f"customers/{customer['customer_id']}", links="false") == customer | {"links": None}
    with office.dying():
        office.decide(alder, "reject")
    office.monitor()
    assert open_codes(office.customer(birch)) == STRONG

    office.decide(birch, "approve")
    office.check_again(birch)
    assert office.queue() == {}


def test_a_true_match_reaches_the_linked_and_an_overturned_rejection_does_not(office):
    office.publish(XAVER)
    alder = check(office, owned_by(ALDER, NELL))
    office.decide(alder, "reject")
    office.decide(alder, "approve")
    birch = check(office, owned_by(BIRCH, NELL))
    assert link_codes(birch) == set()
    hit = check(office, owned_by(ALDER, NELL), declaring=[XAVER])
    office.on_run(hit, "true-matches", hit_id=open_hits(hit)[0]["id"])
    assert open_codes(office.customer(birch)) == STRONG


def test_an_accepted_link_is_raised_again_when_the_other_becomes_a_true_match(office):
    office.publish(XAVER)
    alder = check(office, owned_by(ALDER, NELL), declaring=[XAVER])
    birch = check(office, owned_by(BIRCH, NELL))
    office.decide(alder, "reject")
    office.decide(birch, "approve")
    office.on_run(alder, "true-matches", hit_id=open_hits(alder)[0]["id"])
    assert open_codes(office.customer(birch)) == STRONG


def test_the_upgrade_carries_an_earlier_rejection_to_the_linked(office, monkeypatch):
    alder, birch = (check(office, owned_by(firm, NELL)) for firm in (ALDER, BIRCH))
    check(office, CEDAR)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(spread, "tell_the_linked", lambda _: None)
        office.decide(alder, "reject")
    before = office.queue().keys()
    upgrade.save(upgrade.Progress(phase="customers", step=upgrade.progress().step + 1))
    upgrading.carry_on(for_s=60)
    assert office.queue().keys() - before == {birch["customer_id"]}
    assert (open_codes(office.customer(birch)), upgrade.is_done()) == (STRONG, True)


def test_a_secretary_and_someone_who_serves_a_crowd_are_only_notes(office, monkeypatch):
    monkeypatch.setattr(tie_index, "CROWD", 3)
    office.decide(check(office, replace(ALDER, officers=[NELL], posts=[Post(XAVER, "secretary")])), "reject")
    assert link_codes(check(office, replace(BIRCH, posts=[Post(XAVER, "secretary")]))) == LOOSE
    assert link_codes(check(office, replace(CEDAR, officers=[NELL]))) == STRONG
    assert link_codes(check(office, replace(BIRCH, officers=[NELL]))) == LOOSE


def test_a_clearance_is_offered_for_the_same_person_and_never_applied(office):
    office.publish(XAVER)
    alder = check(office, ALDER, declaring=[XAVER])
    hit_id = open_hits(alder)[0]["id"]
    office.on_run(alder, "clearances", hit_id=hit_id)
    same = check(office, BIRCH, declaring=[XAVER])
    namesake = check(office, CEDAR, declaring=[replace(XAVER, born="1971-01")])

    def offers(run):
        return office.get(f"runs/{run['run_id']}/offered-clearances")

    assert [(it["reference"], it["reason"]) for it in offers(same)] == [("ALDER", "Read in full.")]
    assert ("sanctions_potential" in open_codes(office.customer(same)), offers(namesake)) == (True, [])
    office.on_run(alder, "withdrawals", hit_id=hit_id)
    assert offers(same) == []


@pytest.mark.parametrize("order", ["active first", "rejected first", "together"])
def test_an_imported_rejection_reaches_the_linked_in_any_order(office, order):
    for firm in (ALDER, BIRCH):
        office.outside.register(owned_by(firm, NELL))
    active, rejected = office.move_in(ALDER, "a"), office.move_in(BIRCH, "b", status="rejected")
    office.move_in(CEDAR, "c")
    if order == "together":
        office.advance(rejected["run_id"], until="Conclude")
        office.advance(active["run_id"], until="Conclude")
        office.before_entry = lambda: office.advance(rejected["run_id"])
    office.advance((rejected if order == "rejected first" else active)["run_id"])
    office.before_entry = None
    office.drain()
    assert open_codes(office.customer("a")) == STRONG
    assert not open_codes(office.customer("c")) & STRONG


@pytest.mark.parametrize(("holder", "expected"), [(NELL, STRONG), (PARENT, set())], ids=["linked", "not"])
def test_an_overturned_customer_hears_of_a_true_match_that_came_meanwhile(office, holder, expected):
    office.publish(XAVER)
    rejected = check(office, owned_by(ALDER, NELL))
    office.decide(rejected, "reject")
    office.outside.register(owned_by(BIRCH, holder))
    run = office.check(BIRCH, "later", [XAVER])
    assert office.on_run(run, "true-matches", hit_id=open_hits(run)[0]["id"]).is_done

    assert office.decide(rejected, "approve").is_done
    office.drain()
    assert open_codes(office.customer(rejected)) == expected


def test_a_new_reference_does_not_shed_a_link_by_leaving_out_the_account(office):
    office.decide(check(office, ALDER, iban=IBAN), "reject")
    assert link_codes(check(office, BIRCH, iban=IBAN)) == STRONG
    assert "earlier_finding_open" in codes(office.check(BIRCH, "anew"))


@pytest.mark.parametrize("is_accepted", [False, True])
def test_an_owner_who_steps_out_before_a_rejection_is_still_a_link(office, is_accepted):
    check(office, owned_by(ALDER, NELL))
    changed = check(office, owned_by(ALDER, PARENT), fresh=True)
    if is_accepted:
        office.decide(changed, "approve")
        changed = office.check_again(changed)
    office.decide(changed, "reject")
    assert link_codes(check(office, owned_by(BIRCH, NELL))) == (set() if is_accepted else STRONG)


def test_a_customer_that_was_rejected_unread_is_read_once_and_then_linked(office):
    birch = check(office, owned_by(BIRCH, NELL))
    office.outside.register(owned_by(ALDER, NELL))
    office.outside.down.add("companies_house")
    office.move_in(ALDER, "a", status="rejected")
    office.drain()
    assert not open_codes(office.customer(birch))

    office.outside.down.clear()
    for _ in range(3):
        office.wait(days=1)
        office.monitor()
    rejected = office.customer("a")
    assert (rejected["status"], rejected["open_case_id"], len(rejected["run_ids"])) == ("rejected", None, 2)
    assert open_codes(office.customer(birch)) == STRONG


@pytest.mark.parametrize(
    ("rejected", "again", "expected"),
    [
        ("Jürgen Größling", "Juergen Groessling", STRONG),
        ("Thomas Wexleyford", "Tom Wexleyford", STRONG),
        ("Henry James Pottersby", "James Pottersby", STRONG),
        ("Henry Pottersby", "James Pottersby", set()),
    ],
)
def test_a_rejected_customer_s_owner_is_known_under_another_spelling(office, rejected, again, expected):
    office.decide(check(office, owned_by(ALDER, Person(rejected, "1971-03"))), "reject")
    assert link_codes(check(office, owned_by(BIRCH, Person(again, "1971-03")))) == expected


@pytest.mark.parametrize(
    ("parent", "expected"),
    [
        ({"country": "DE"}, STRONG),
        ({"country": "DE", "name": "Mueller GmbH"}, STRONG),
        ({"country": "DE", "number": "990001"}, STRONG),
        ({"country": "DE", "number": "Amtsgericht München HRB 990001"}, STRONG),
        ({"country": "DE", "number": "HRB 990002"}, set()),
        ({"country": "AT"}, set()),
        ({}, LOOSE),
    ],
)
def test_a_rejected_parent_is_known_as_a_twin_would_be(office, parent, expected):
    office.decide(office.check(MULLER, "parent"), "reject")
    declared_parent = {"name": MULLER.name, "kind": "company", "roles": ["owner"], "pct": 100} | parent
    run = office.check(Firm("Corvane Handel SA", None, country="CH"), "child", people=[declared_parent])
    assert link_codes(run) == expected


def test_accepting_a_shared_director_does_not_accept_the_rejected_company_s_owner(office):
    office.decide(check(office, owned_by(ALDER, YELENA), **director()), "reject")
    birch = check(office, BIRCH, **director())
    office.decide(birch, "approve")
    check(office, BIRCH, **director(**declared(YELENA)))
    assert open_codes(office.customer(birch)) >= STRONG


def test_a_subsidiary_waits_for_the_decision_on_its_owners_hit(office):
    office.publish(XAVER)
    parent = office.check(ALDER, "a", [XAVER])
    office.outside.register(owned_by(BIRCH, ALDER))
    run = office.check(BIRCH, "b")
    assert codes(run) == {"earlier_finding_open"}
    [hit] = parent["screening"]["hits"]
    assert office.on_run(parent, "clearances", hit_id=hit["id"]).is_done
    assert outcome(office.check_again(run)) == "clear"


def test_approving_a_subsidiary_over_one_hit_of_its_owner_accepts_no_later_one(office):
    office.publish(XAVER)
    office.check(ALDER, "a", [XAVER, YELENA])
    office.outside.register(owned_by(BIRCH, ALDER))
    run = office.check(BIRCH, "b")
    assert office.decide(run, "approve").is_done
    office.publish(XAVER, YELENA)
    office.monitor()
    office.check_again(run)
    assert open_codes(office.customer("b")) == {"earlier_finding_open"}
