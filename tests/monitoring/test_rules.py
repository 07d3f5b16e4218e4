"""When a customer is due, what a pass must screen, when cases are held, and how a rating moves."""

import random
from collections import Counter
from datetime import UTC, date, datetime, timedelta

import pytest

from kyb.domain.book.mass_change import suspects
from kyb.domain.book.passes import Tally
from kyb.domain.book.watch import HeldCase, Watch
from kyb.domain.customer.acts.monitoring import Released
from kyb.domain.customer.concerns import CaseReason
from kyb.domain.customer.identity import id_of_reference
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.errors import BadSetting
from kyb.domain.run.party import Party
from kyb.domain.run.policy import load_policy
from kyb.domain.run.rating import Factor, Rating, after_run
from kyb.domain.run.request import Request
from kyb.domain.run.result import Registration
from kyb.monitoring.editions import Editions
from kyb.screening.entry import Edition, Entry
from kyb.screening.library import install
from kyb.storage.lists import FolderStore
from tests.support.timelines import customer_after

POLICY = load_policy()
START = datetime(2027, 1, 31, 9, tzinfo=UTC)
DAY = timedelta(days=1)
CUSTOMER = id_of_reference("one")


def run(day, cause="recheck", *codes):
    run_id, at = f"r-{day}", START + day * DAY
    reasons = [
        CaseReason(code=code, message=code, outcome="review", risk="high", run_id=run_id) for code in codes
    ]
    return RunEnded(
        at=at,
        by="kyb",
        run_id=run_id,
        cause=cause,
        started_at=at,
        request=Request(name="Acme Ltd", country="GB"),
        status="completed",
        outcome="review" if codes else "clear",
        risk="low",
        company=Registration(name="Acme Ltd", country="GB"),
        reasons=reasons,
    )


def customer(*entries):
    entries = (run(0, "request"), *entries)
    return customer_after(CUSTOMER, entries)


def watch(*entries):
    return Watch.of(customer(*entries), START)


def test_a_book_that_came_in_on_one_day_is_rechecked_evenly_and_within_the_interval():
    one = watch()
    book = (one.model_copy(update={"customer_id": id_of_reference(str(n))}) for n in range(6000))
    days = Counter((each.next_recheck_on(30) - START.date()).days for each in book)
    assert sorted(days) == list(range(1, 31))
    assert max(days.values()) < 1.5 * min(days.values())


def test_an_outage_is_tried_again_less_and_less_often():
    failed = [run(1, "recheck", "source_unavailable")]
    for day in range(2, 20):
        if watch(*failed).is_due_for_recheck(36_500, START + day * DAY):
            failed.append(run(day, "recheck", "source_unavailable"))
    assert [(each.at - START).days for each in failed] == [1, 2, 3, 5, 9, 17]


@pytest.mark.parametrize(
    ("entries", "is_overdue"),
    [
        ([], True),
        ([run(1826, "periodic_review")], False),
        ([run(1826, "periodic_review", "source_unavailable")], True),
        ([run(1826, "periodic_review", "sanctions_potential")], True),
    ],
    ids=["never run", "clear", "met an outage", "its case is undecided"],
)
def test_a_review_is_overdue_until_it_has_run_and_been_decided(entries, is_overdue):
    assert not watch(*entries).is_review_overdue(POLICY.reviews, date(2032, 2, 14))
    assert watch(*entries).is_review_overdue(POLICY.reviews, date(2032, 2, 15)) == is_overdue


@pytest.mark.parametrize(("cause", "is_opened"), [("recheck", False), ("periodic_review", True)])
def test_a_dismissal_drops_only_what_will_be_looked_for_again(cause, is_opened):
    held = run(1, cause, "company_dissolved")
    dismissal = Released(at=START + 2 * DAY, by="ann", reason="The register's fault.", dismissed=True)
    after = customer(held, dismissal)
    assert (customer(held).open_case, after.held_since, bool(after.open_case)) == (None, None, is_opened)
    assert Watch.of(after, START).is_due_for_recheck(36_500, START + 2 * DAY)


def test_a_held_finding_outlasts_a_clear_recheck_and_opens_with_a_request():
    found = run(1, "recheck", "company_dissolved")
    assert customer(found, run(2)).held_since == found.at
    assert customer(found, run(2, "request")).open_case.reasons == ("company_dissolved",)


@pytest.mark.parametrize(
    ("kind", "cases", "days_held", "book", "read", "is_kept"),
    [
        ("change", 51, 0, 1000, 1000, True),
        ("change", 50, 0, 1000, 1000, False),
        ("change", 19, 0, 19, 19, False),
        ("change", 200, 0, 9000, 300, True),
        ("change", 20, 0, 9000, 300, False),
        ("change", 20, 1, 9000, 300, True),
        ("silence", 3, 0, 9000, 10, True),
        ("silence", 2, 0, 2, 2, False),
        ("silence", 3, 0, 9000, 300, False),
        ("outage", 1, 6, 9000, 300, True),
        ("outage", 1, 7, 9000, 300, False),
    ],
)
def test_which_cases_stay_held(kind, cases, days_held, book, read, is_kept):
    hold = HeldCase(customer_id=CUSTOMER, country="GB", kind=kind, since=START - days_held * DAY)
    found = suspects([hold] * cases, Tally(customers=book, reads={"GB": read}), POLICY.monitoring, START)
    assert found.keeps(hold, POLICY.monitoring, START) == is_kept


def rating(level, *codes, set_by=None):
    return Rating(level=level, factors=[Factor(code=code, message=code) for code in codes], set_by=set_by)


@pytest.mark.parametrize(
    ("standing", "seen", "level"),
    [
        (rating("low"), rating("high", "a"), "high"),
        (rating("high", "a"), rating("low"), "high"),
        (rating("low", "a", set_by="ann"), rating("high", "a"), "low"),
        (rating("low", "a", set_by="ann"), rating("high", "a", "b"), "high"),
        (rating("high", set_by="ann"), rating("medium", "a"), "high"),
    ],
)
def test_a_rating_rises_by_itself_and_a_person_s_choice_holds_until_a_new_factor(standing, seen, level):
    after = after_run(standing, seen)
    assert after.level == level
    assert "a" in [factor.code for factor in after.factors]


def test_an_industrys_words_and_codes_add_to_the_shipped_ones_and_other_lists_replace(tmp_path):
    own = tmp_path / "policy.toml"
    own.write_text(
        '[rating.industries.gambling]\nwords = ["casino", "tombola"]\nnace = ["9329"]\n'
        '[four_eyes]\nwith_sign_in = ["erase"]'
    )
    policy = load_policy(own)
    gambling = policy.rating.industries["gambling"]
    assert gambling.words == (*POLICY.rating.industries["gambling"].words, "tombola")
    assert gambling.nace == ("92", "9329")
    assert policy.four_eyes.with_sign_in == ("erase",)


def test_a_policy_changes_one_factor_and_keeps_the_rest(tmp_path):
    own = tmp_path / "policy.toml"
    own.write_text("[rating.industries.gambling]\npoints = 9")
    industries = load_policy(own).rating.industries
    assert (industries["gambling"].points, industries["gambling"].nace) == (9, ("92",))
    assert industries["arms"] == POLICY.rating.industries["arms"]
    own.write_text("[rating.reasons]\npep_potental = 1")
    with pytest.raises(BadSetting, match="pep_potental"):
        load_policy(own)


@pytest.mark.parametrize("seed", range(4))
def test_a_pass_finds_every_hit_that_a_full_screening_would_add_though_rarity_shifts(tmp_path, seed):
    rng, store = random.Random(seed), FolderStore(tmp_path)
    words = [
        "Velkazh",
        "Drozvet",
        "Norvane",
        "Marine",
        "Trading",
        "Orlov",
        "Ivan",
        "Petra",
        "Kessim",
        "Haulm",
    ]

    def name():
        return " ".join(rng.sample(words, rng.randint(2, 3)))

    def entry(number):
        return Entry(id=str(number), kind=rng.choice(["person", "company"]), names=[name()])

    before = [entry(number) for number in range(30)]
    after = [*before[5:25], *map(entry, range(25, 45))]
    old, new = (install(store, "un", Edition(each), force=True).version for each in (before, after))
    parties = [Party(id=str(n), name=name(), kind=rng.choice(["person", "company"])) for n in range(30)]

    def hits(version, earlier=None):
        return {
            hit.model_dump_json() for hit in Editions(store, "un", version, earlier).hits(parties, [earlier])
        }

    full = hits(new)
    assert set() < full - hits(old) <= hits(new, old) <= full
