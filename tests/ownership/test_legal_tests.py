import itertools

import pytest

from tests.ownership.files import HIGH, LOW, MIDDLE, analyse, interest, link, party, verdicts

BOARD = interest(kind="appointmentOfBoard")
INFLUENCE = interest(kind="otherInfluenceOrControl")
PARENT = interest(kind="otherInfluenceOrControl", details="IS_DIRECTLY_CONSOLIDATED_BY")


def votes(share):
    return interest(share, "votingRights")


def filed(band):
    return interest(band, directOrIndirect="unknown")


@pytest.mark.parametrize(
    ("rows", "eu", "uk", "us"),
    [
        ([("P", "S", 25)], "met", None, "met"),
        ([("P", "S", 24.999999999)], None, None, None),
        ([("P", "S", LOW)], "met", "met", "met"),
        ([("P", "S", {"minimum": 25, "maximum": 50})], "met", "possible", "met"),
        ([("P", "S", {"exclusiveMaximum": 25})], None, None, None),
        ([("P", "S", {"maximum": 25})], "possible", None, "possible"),
        ([("P", "S", None)], "possible", "possible", "possible"),
        ([("P", "S", None), ("P2", "S", 90)], None, None, None),
        ([("P", "S", 10, 15)], "met", None, "met"),
        ([("P", "A", LOW), ("A", "S", LOW)], "possible", None, "possible"),
        ([("P", "A", MIDDLE), ("A", "S", LOW)], "met", "met", "possible"),
        ([("P", "S", 0.7), ("P", "A", 81), ("A", "S", 30)], "met", "met", "met"),
        ([("P", "A", 55), ("A", "S", 26)], "met", "met", None),
        ([("P", "A", 26), ("A", "S", 55)], "met", None, None),
        ([("P", "A", 15), ("P", "B", 15), ("B", "A", 51), ("A", "S", 51)], None, None, None),
        ([("P", "S", 10, votes(40))], "met", "met", None),
        ([("P", "S", 15, votes(15))], None, None, None),
        ([("P", "S", 5, interest(30, "rightsToProfitOrIncome"))], "met", "met", "met"),
        ([("P", "S", BOARD)], "met", "met", None),
        ([("P", "A", BOARD), ("A", "S", 30)], "met", "met", None),
        ([("P", "S", INFLUENCE)], "possible", "met", None),
        ([("P", "S", interest(kind="boardMember"))], None, None, None),
        ([("P", "A", 100), ("A", "S", PARENT)], "possible", "possible", None),
        ([("P", "S", 22.5), ("S", "A", 100), ("A", "S", 10)], "met", None, "met"),
        ([("P", "S", interest(60, endDate="2022-03-01"))], None, None, None),
        ([("P", "S", interest(60, endDate="2999-03-01"))], "met", "met", "met"),
    ],
)
def test_who_is_a_beneficial_owner(rows, eu, uk, us):
    ownership = analyse(*rows)
    assert [verdicts(ownership, regime).get("P") for regime in ("eu", "uk", "us")] == [eu, uk, us]


@pytest.mark.parametrize(
    ("rows", "ofac", "uk", "eu"),
    [
        ([("P", "S", 50)], "met", "not_met", "met"),
        ([("P", "S", LOW)], "possible", "not_met", "possible"),
        ([("P", "S", MIDDLE)], "met", "met", "met"),
        ([("P", "S", {"minimum": 25, "exclusiveMaximum": 50})], "not_met", "not_met", "not_met"),
        ([("P", "A", 50), ("P", "S", 10), ("A", "S", 40)], "met", "not_met", "met"),
        ([("P", "A", 49), ("A", "S", 100)], "not_met", "not_met", "not_met"),
        ([("P", "S", BOARD)], "not_met", "met", "possible"),
        ([("P", "S", 10, votes(60))], "not_met", "met", "possible"),
        ([("P", "S", INFLUENCE)], "not_met", "possible", "possible"),
        ([("P", "A", 100), ("A", "S", PARENT)], "possible", "possible", "possible"),
        ([("P", "S", 30), ("A", "S", 10)], "not_met", "not_met", "not_met"),
        ([("P", "S", 30), ("A", "S", 25)], "unknown", "unknown", "unknown"),
    ],
)
def test_whether_a_listed_owner_blocks_the_company(rows, ofac, uk, eu):
    assert analyse(*rows, listed=["P"]).blocked == {"ofac": ofac, "uk": uk, "eu": eu}


def test_grounds_and_paths_are_named():
    ownership = analyse(("P", "A", 70), ("P", "B", 60), ("A", "S", 14), ("B", "S", 14))
    [owner] = ownership.beneficial_owners["eu"]
    assert [ground.partition(":")[0] for ground in owner.grounds] == ["AMLR Art. 54(a)"]
    assert owner.paths == (("P", "A", "S"), ("P", "B", "S"))


def test_blocked_paths_pass_only_through_blocked_companies():
    ownership = analyse(("P", "A", 60), ("P", "B", 10), ("A", "S", 50), ("B", "S", 50), listed=["P"])
    assert ownership.blocked_paths["ofac"] == (("P", "A", "S"),)


def test_the_threshold_is_a_setting():
    assert verdicts(analyse(("P", "S", 15), threshold_pct=15), "eu") == {"P": "met"}


def test_a_band_is_not_added_to_the_chain_that_it_already_covers():
    ownership = analyse(("P", "S", filed(LOW)), ("A", "S", filed(LOW)), ("P", "A", 100), listed=["P"])
    assert ownership.effective_pct["P"] == (25, 50)
    assert ownership.blocked["ofac"] == "possible"


def test_a_band_held_through_a_parent_is_no_economic_minimum():
    ownership = analyse(("P", "S", filed(HIGH)), ("A", "S", filed(HIGH)), ("P", "A", 51))
    assert ownership.effective_pct["P"] == (38.25, 51)
    assert not ownership.over_allocated


@pytest.mark.parametrize("link_share", [50, None])
def test_a_stated_indirect_holding_is_counted_once(link_share):
    ownership = analyse(
        ("P", "S", interest(30, directOrIndirect="indirect")), ("A", "S", 60), ("P", "A", link_share)
    )
    assert ownership.effective_pct["P"] == (30, 30)


def test_shares_without_votes_give_no_voting_rights():
    [owner, _] = analyse(("P", "S", 60), ("P2", "S", 40, votes(100))).beneficial_owners["uk"]
    assert (owner.party, owner.grounds) == ("P", ("PSC condition 1: shares",))


def test_a_trust_passes_on_roles_and_no_percentages():
    trust = party("T", entityType={"type": "arrangement", "subtype": "trust"})
    roles = ("P1", "T", interest(kind="trustee")), ("P2", "T", interest(kind="settlor"))
    ownership = analyse(trust, ("T", "S", 40), *roles)
    assert verdicts(ownership, "eu") == {"P1": "met", "P2": "met"}
    assert verdicts(ownership, "us") == {"P1": "met"}
    assert list(ownership.effective_pct) == ["T"]
    assert [(gap.party, gap.cause) for gap in ownership.gaps] == [("T", "arrangement")]


@pytest.mark.parametrize("size", [1, 2, 60])
def test_a_loop_with_no_outside_holder_is_a_gap(size):
    ring = ["S", *(f"C{number}" for number in range(size - 1)), "S"]
    ownership = analyse(*((*pair, 100) for pair in itertools.pairwise(ring)))
    assert [gap.cause for gap in ownership.gaps] == ["loop"]
    assert len(ownership.loops[0]) == size
    assert not ownership.senior_manager_fallback
    assert set(ownership.blocked.values()) == {"unknown"}


@pytest.mark.parametrize("size", [2, 60])
def test_a_tight_loop_returns_everything_to_its_outside_holders(size):
    ring = ["S", *(f"C{number}" for number in range(size - 1))]
    links = [(*pair, 100) for pair in itertools.pairwise(ring)]
    ownership = analyse(*links, (ring[-1], "S", 99.96), ("P1", "S", 0.01), ("P2", "S", 0.03))
    assert (ownership.effective_pct["P1"], ownership.effective_pct["P2"]) == ((25, 25), (75, 75))
    assert verdicts(ownership, "us") == {"P1": "met", "P2": "met"}


def test_a_long_chain_needs_no_recursion():
    chain = ["P", *(f"C{number}" for number in range(1500)), "S"]
    [owner] = analyse(*((*pair, 100) for pair in itertools.pairwise(chain))).beneficial_owners["uk"]
    assert owner.paths == (tuple(chain),)


@pytest.mark.parametrize(
    ("shares", "over"), [([HIGH, MIDDLE], True), ([LOW] * 4, True), ([16.67] * 6, False), ([LOW] * 3, False)]
)
def test_more_than_the_whole_is_a_data_error(shares, over):
    ownership = analyse(*((f"P{number}", "S", share) for number, share in enumerate(shares)))
    assert ownership.over_allocated == (("S",) if over else ())


@pytest.mark.parametrize(
    ("rows", "fallback"),
    [
        ([(f"P{number}", "S", 20) for number in range(5)], True),
        ([link({"reason": "noBeneficialOwners"}, "S")], True),
        ([("P", "S", 20), ("A", "S", 80)], False),
        ([("P", "S", None)], False),
        ([link({"reason": "unknown"}, "S")], False),
        ([], False),
    ],
)
def test_senior_managers_stand_in_only_when_the_search_is_exhausted(rows, fallback):
    assert analyse(*rows).senior_manager_fallback is fallback
