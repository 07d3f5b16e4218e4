"""The walk and its check, on registers that are a dictionary."""

import json
from datetime import timedelta

import pytest

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import Company, Officers
from kyb.domain.run.party import Interest, Officer, Owner, OwnerAnswers, Owners, OwnerStatement, Party
from kyb.domain.run.request import parse_request
from kyb.domain.run.screening import Hit, ListVersion, Screening
from kyb.domain.value import now
from kyb.ownership.assess import assess
from kyb.ownership.visit import look_up
from kyb.ownership.walk import walk

SOURCE = Provenance(source="companies_house", url="https://register.example/1", retrieved_at=now())
LISTS = tuple(ListVersion(list=name, status="current") for name in ("ofac_sdn", "uk", "eu"))
DOWN = Missing(status="unavailable", detail="The register did not answer.", retryable=True)
UNCOVERED = Missing(status="not_covered", detail="No enabled source covers it.")


def person(name, pct=100, born="1970-05", **fields):
    return holder(Party(id=name, name=name, kind="person", birth_date=born), pct, **fields)


def firm(number, pct=100, /, **details):
    details = {"name": f"Firm {number} Ltd", "number": str(number), "country": "GB"} | details
    return holder(Party(id=f"firm-{number}", kind="company", **details), pct)


def holder(party, pct, via=None, **fields):
    low, high = pct if isinstance(pct, tuple) else (pct, pct)
    interest = Interest(interest="shares", min_pct=low, max_pct=high, via=via)
    return Owner(party=party, interests=(interest,), **fields)


def answer(*owners, **fields):
    return Owners(owners=owners, **{"provenance": SOURCE} | fields)


def parents(*owners):
    link = (Interest(interest="control", control="direct_parent"),)
    return answer(*(owner.model_copy(update={"interests": link}) for owner in owners), discloses_people=False)


def stated(kind):
    return answer(statements=[OwnerStatement(kind=kind, text="A statement was filed.")])


class Registers:
    """Company 1 is the subject. `records` changes the details of some companies."""

    def __init__(self, answers, records=None):
        self.answers, self.records, self.asked = answers, records or {}, []

    def company(self, number, jurisdiction):
        self.asked.append(number)
        if jurisdiction != "GB":
            return UNCOVERED
        details = {"name": f"Firm {int(number)} Ltd", "status": "active"} | self.records.get(int(number), {})
        return Company(number=number, country="GB", provenance=SOURCE, **details)

    def owners(self, company):
        found = self.answers[int(company.number)]
        return found if isinstance(found, list) else [found]

    def officers(self, company):
        return UNCOVERED

    def covering(self, jurisdiction, capability):
        return []

    def trace(self, *people, hits=(), lists=LISTS):
        company = self.company("00000001", "GB")
        direct, visits = OwnerAnswers(answers=self.owners(company)), []
        while (walked := walk(request(*people), company, direct, visits)).pending:
            visits += [look_up(target, self) for target in walked.pending]
        self.ownership, checked, self.sanctions = assess(walked, Screening(hits=hits, lists=lists), 25)
        self.status, self.codes = checked.check.status, {reason.code for reason in checked.reasons}
        self.reasons = checked.reasons
        return self


def request(*people):
    return parse_request(json.dumps({"name": "Firm 1 Ltd", "country": "GB", "people": people}))


def declared(name, pct=None, **fields):
    return {"name": name, "roles": ["owner"], "pct": pct, **fields}


ANN = person("Ann Aldous", (75, 100))
STALE = SOURCE.model_copy(update={"refreshed_at": now() - timedelta(days=400)})
GAP, OUTAGE = {"ownership_gap"}, {"source_unavailable"}


@pytest.mark.parametrize(
    ("answers", "status", "codes"),
    [
        (answer(ANN), "pass", set()),
        (answer(exemption="Its shares are listed."), "pass", set()),
        ([answer(ANN), parents(firm(9))], "pass", set()),
        ([answer(ANN), DOWN], "pass", set()),
        ([DOWN, answer(ANN)], "pass", set()),
        ([answer(ANN), answer(ANN)], "pass", set()),
        (answer(ANN, ANN), "pass", set()),
        (stated("no_owner"), "warning", {"ownership_no_beneficial_owner"}),
        (answer(ANN, person("Bo Birch", 60)), "warning", {"ownership_inconsistent"}),
        (answer(), "inconclusive", GAP),
        (stated("other"), "inconclusive", GAP),
        (stated("unidentified"), "inconclusive", GAP),
        (stated("non_compliance"), "inconclusive", GAP | {"ownership_non_compliance"}),
        (answer(ANN, complete=False), "inconclusive", GAP),
        (answer(ANN, provenance=STALE), "inconclusive", GAP),
        (answer(person("Protected person", protected=True)), "inconclusive", GAP),
        (answer(person("Ann Aldous", via="trust")), "inconclusive", GAP),
        (answer(firm(2, country="JE")), "inconclusive", GAP),
        (answer(firm(2, number=None)), "inconclusive", GAP),
        (answer(firm(2, number="123456789")), "inconclusive", GAP),
        (parents(), "inconclusive", GAP),
        ([DOWN.model_copy(update={"source": "companies_house"}), answer(ANN)], "inconclusive", OUTAGE),
        ([DOWN, parents()], "inconclusive", OUTAGE),
        (UNCOVERED, "not_covered", {"ownership_not_covered"}),
    ],
)
def test_what_each_answer_makes_of_the_check(answers, status, codes):
    traced = Registers({1: answers}).trace()
    assert (traced.status, traced.codes) == (status, codes)
    assert all(gap.ask_for or gap.retryable for gap in traced.ownership.gaps)


@pytest.mark.parametrize(
    ("record", "codes"),
    [
        ({}, set()),
        ({"name": "Renamed Ltd", "former_names": ["FIRM 2 LIMITED"]}, set()),
        ({"name": "Unrelated Ltd"}, GAP),
        ({"status": "dissolved"}, {"ownership_chain_broken"}),
    ],
)
def test_a_parent_is_followed_only_if_its_record_bears_it_out(record, codes):
    traced = Registers({1: answer(firm(2)), 2: answer(ANN)}, {2: record}).trace()
    assert traced.codes == codes
    assert ("Ann Aldous" in traced.ownership.names()) == (not codes)


def test_an_insolvent_parent_is_reported_and_still_followed():
    traced = Registers({1: answer(firm(2)), 2: answer(ANN)}, {2: {"status": "insolvent"}}).trace()
    assert (traced.status, traced.codes) == ("warning", {"ownership_parent_insolvent"})
    assert "Ann Aldous" in traced.ownership.names()


def test_a_parents_present_name_is_screened_too():
    renamed = {2: {"name": "Renamed Ltd", "former_names": ["Firm 2 Ltd"]}}
    traced = Registers({1: answer(firm(2)), 2: answer(ANN)}, renamed).trace()
    assert traced.ownership.parties[1].other_names == ("Renamed Ltd",)


def test_the_companys_own_number_filed_for_a_stranger_is_no_loop():
    traced = Registers({1: answer(firm(1, name="Stranger Ltd"))}).trace()
    assert [gap.cause for gap in traced.ownership.gaps] == ["unconfirmed"]


def test_a_company_reached_twice_is_visited_once():
    top = answer(firm(4))
    traced = Registers({1: answer(firm(2, 50), firm(3, 50)), 2: top, 3: top, 4: answer(ANN)}).trace()
    assert traced.asked.count("00000004") == 1
    assert traced.ownership.effective_pct["Ann Aldous"] == (75, 100)


@pytest.mark.parametrize(
    ("born", "owners"), [(("1970-05", "1970-05"), 1), (("1970-05", "1981-02"), 0), ((None, None), 0)]
)
def test_namesakes_are_one_person_only_with_one_birth_date(born, owners):
    above = {2 + n: answer(person("Ann Aldous", born=it)) for n, it in enumerate(born)}
    traced = Registers({1: answer(firm(2, 15), firm(3, 15)), **above}).trace()
    assert len(traced.ownership.beneficial_owners["us"]) == owners


def test_the_walk_stops_at_200_parties():
    traced = Registers({1: answer(*(person(f"Holder {n}", 0.1, born=None) for n in range(250)))}).trace()
    assert len(traced.ownership.parties) == 200
    assert [gap.cause for gap in traced.ownership.gaps] == ["bound"]


def test_accounting_parents_are_followed_only_where_no_register_answers():
    above = {2: parents(firm(3)), 3: parents()}
    assert len(Registers({1: [answer(ANN), parents(firm(2))], **above}).trace().ownership.parties) == 3
    traced = Registers({1: parents(firm(2)), **above}).trace()
    assert list(traced.ownership.names()) == ["subject", "firm-2", "firm-3"]
    assert [gap.party for gap in traced.ownership.gaps] == ["subject"]


@pytest.mark.parametrize("direct", [None, OwnerAnswers(answers=[answer(firm(2))])])
def test_an_unfinished_lookup_is_an_outage(direct):
    walked = walk(request(), Registers({}).company("1", "GB"), direct, [])
    assert [(gap.cause, gap.retryable) for gap in walked.gaps] == [("outage", True)]


def test_declared_people_are_parties_without_a_company():
    walked = walk(
        request(declared("Ann Aldous"), {"name": "Bo Birch", "roles": ["director"]}), None, None, []
    )
    assert [party.name for party in walked.parties] == ["Firm 1 Ltd", "Ann Aldous", "Bo Birch"]
    assert [holding.basis for holding in walked.holdings] == ["declared"]


DIFFERS, DECLARED = {"ownership_discrepancy"}, {"ownership_declared_only"}
HOLDCO = declared("Firm 2 Limited", 100, kind="company")
CHAIN = {1: answer(firm(2, (75, 100))), 2: answer(ANN)}
JERSEY = {1: answer(firm(2, country="JE"))}


@pytest.mark.parametrize(
    ("answers", "people", "codes"),
    [
        ({1: answer(ANN)}, [declared("ALDOUS, Ann", 80)], set()),
        ({1: answer(ANN)}, [declared("Ann Aldous")], set()),
        ({1: answer(ANN)}, [declared("Ann Aldous", 80), declared("Bo Birch", 20)], set()),
        ({1: answer(ANN)}, [{"name": "Bo Birch", "roles": ["applicant"]}], set()),
        ({1: answer(ANN)}, [declared("Ann Aldous", 40)], DIFFERS),
        ({1: answer(ANN)}, [declared("Ann Aldous", 80, birth_date="1990")], DIFFERS),
        ({1: answer(ANN)}, [declared("Bo Birch", 100)], DIFFERS),
        (
            {1: answer(person("Ann Aldous", 50), person("Bo Birch", 50))},
            [declared("Ann Aldous", 50)],
            DIFFERS,
        ),
        (CHAIN, [declared("Ann Aldous", 60)], set()),
        (CHAIN, [declared("Ann Aldous", 30)], DIFFERS),
        (CHAIN, [declared("Ann Aldous", 100, owns="Firm 2 Limited"), HOLDCO], set()),
        (JERSEY, [declared("Ann Aldous", 100)], GAP),
        (JERSEY, [HOLDCO, declared("Ann Aldous", 100, owns="Firm 2 Limited")], DECLARED),
        ({1: UNCOVERED}, [declared("Ann Aldous", 100)], DECLARED),
        ({1: UNCOVERED}, [declared("Ann Aldous", 30)], DECLARED | GAP),
        ({1: UNCOVERED}, [HOLDCO], DECLARED | GAP),
        (
            {1: UNCOVERED},
            [declared("Ann Aldous", 70), declared("Bo Birch", 70)],
            DECLARED | {"ownership_inconsistent"},
        ),
        ({1: DOWN}, [declared("Ann Aldous", 100)], OUTAGE),
        ({1: answer()}, [declared("Ann Aldous", 100)], GAP),
    ],
)
def test_declarations_beside_the_register(answers, people, codes):
    assert Registers(answers).trace(*people).codes == codes


def test_a_declaration_neither_adds_to_a_registered_holding_nor_changes_its_holder():
    registers = Registers({1: answer(person("Ann Aldous", 40, born=None))})
    ownership = registers.trace(declared("Ann Aldous", 40, birth_date="1999-01-01")).ownership
    assert ownership.effective_pct == {"Ann Aldous": (40, 40)}
    assert ownership.parties[1].birth_date is None


def test_a_declared_company_is_followed_by_its_number():
    traced = Registers({1: UNCOVERED, 2: answer(ANN)}).trace(HOLDCO | {"number": "2", "country": "GB"})
    assert traced.ownership.effective_pct["Ann Aldous"] == (75, 100)


def with_officers(*people, born=("1970-05",), complete=True):
    board = [
        Officer(id=f"o{n}", name="ALDOUS, Ann", kind="person", role="director", birth_date=it)
        for n, it in enumerate(born)
    ]
    officers = Officers(officers=board, complete=complete, provenance=SOURCE)
    company = Registers({}).company("1", "GB")
    return walk(request(*people), company, OwnerAnswers(answers=[answer(ANN)]), [], officers)


@pytest.mark.parametrize(
    ("born", "ids"),
    [(["1970-05"], ["Ann Aldous"]), (["1944-01"], ["o0"]), (["1970-05", None], ["Ann Aldous"] * 2)],
)
def test_an_officer_who_is_also_the_owner_is_one_party(born, ids):
    assert [officer.id for officer in with_officers(born=born).officers] == ids


def test_a_declared_director_is_the_officer_of_that_name():
    walked = with_officers({"name": "Ann Aldous", "roles": ["director"]})
    assert [party.id for party in walked.parties] == ["subject", "Ann Aldous"]
    assert not walked.reasons


@pytest.mark.parametrize(("complete", "codes"), [(True, ["ownership_discrepancy"]), (False, [])])
def test_a_declared_director_who_is_no_officer_is_a_discrepancy(complete, codes):
    walked = with_officers({"name": "Bo Birch", "roles": ["director"]}, complete=complete)
    assert [reason.code for reason in walked.reasons] == codes


def hit(status, party="Ann Aldous"):
    entry = {"list": "ofac_sdn", "entry_id": "7", "entry_hash": "h", "matched_name": party, "score": 100}
    return Hit(id="h", party=party, party_name=party, status=status, freezes_in=["ofac"], **entry)


@pytest.mark.parametrize(
    ("found", "verdict", "codes"),
    [
        (hit("confirmed"), "met", ["blocked_by_ownership"]),
        (hit("potential"), "possible", ["possibly_blocked_by_ownership"]),
        (hit("discounted"), "not_met", []),
        (hit("cleared"), "not_met", []),
        (hit("confirmed", "an officer"), "not_met", []),
        (hit("confirmed", "subject"), "met", []),
    ],
)
def test_a_hit_reaches_the_company_in_its_own_regime(found, verdict, codes):
    traced = Registers(CHAIN).trace(hits=[found])
    assert traced.ownership.blocked == {"ofac": verdict, "uk": "not_met", "eu": "not_met"}
    assert [reason.code for reason in traced.sanctions] == codes


def test_a_regime_whose_list_was_not_searched_is_unknown():
    lists = [LISTS[0], ListVersion(list="uk", status="missing")]
    assert Registers(CHAIN).trace(lists=lists).ownership.blocked == {
        "ofac": "not_met",
        "uk": "unknown",
        "eu": "unknown",
    }


def test_the_registers_own_sanctions_mark_is_reported():
    traced = Registers({1: answer(person("Ann Aldous", flagged_as_sanctioned=True))}).trace()
    assert traced.ownership.blocked["uk"] == "possible"
    assert "sanctions_flagged_by_register" in {reason.code for reason in traced.sanctions}
