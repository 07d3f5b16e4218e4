import random

import pytest

from kyb.domain.run.research import Evidence
from kyb.research.grounding import ground, locate_quote
from kyb.research.pages import by_address
from kyb.research.prompt import Reported
from kyb.research.subject import Subject
from kyb.research.transcript import Citable

URL = "https://news.example/a"
FINED = "Acme Widgets Ltd was fined £240,000 on 12 March 2024 for polluting a stream."


@pytest.fixture
def judge(bench):
    def verdict(page, claim, quote=None, url=URL):
        reported = Reported(source_url=url, quote=quote or page, claim=claim, adverse=True, confidence=1)
        subject = Subject(bench.request, bench.facts)
        return ground(reported, by_address([Citable(source="tavily", url=URL, text=page)], subject), subject)

    return verdict


@pytest.mark.parametrize(
    ("page", "claim"),
    [
        (FINED, "Acme Widgets was fined for pollution."),
        (FINED, "The company received a penalty of £240k in March 2024."),
        ("Acme Widgets was cleared of fraud.", "Acme Widgets was acquitted of fraud."),
        ("Acme Widgets is under investigation for bribery.", "Acme Widgets is being probed over bribery."),
        (
            "Acme Widgets makes widgets. Ada Quillon was jailed for fraud.",
            "Ada Quillon was jailed for fraud.",
        ),
        ("Acme Widgets opened a depot in Leeds.", "Acme Widgets has a new depot in Leeds."),
    ],
)
def test_a_fair_rewording_keeps_its_quote_as_evidence(judge, page, claim):
    evidence = judge(page, claim)
    assert (evidence.claim, evidence.quote, evidence.unverified_wording) == (page, page, claim)


def test_no_word_that_is_changed_added_dropped_or_moved_passes_as_evidence(judge):
    rng, claims = random.Random(1), set()
    for _ in range(200):
        words = FINED.split()
        taken = words.pop(rng.randrange(len(words)))
        words.insert(
            rng.randrange(len(words)), rng.choice(["", taken, f"{taken} again", "protected", "€240,000"])
        )
        claims.add(" ".join(filter(None, words)))
    verdicts = {claim: judge(FINED, claim) for claim in claims - {FINED}}
    kept = {claim: verdict for claim, verdict in verdicts.items() if isinstance(verdict, Evidence)}
    assert len(kept) > 50
    assert [claim for claim, it in kept.items() if (it.claim, it.unverified_wording) != (FINED, claim)] == []


def test_a_clipped_quote_is_shown_as_its_whole_sentence(judge):
    page = "It is a myth that Acme Widgets sells rusty nails."
    evidence = judge(page, "Acme Widgets sells rusty nails", "Acme Widgets sells rusty nails")
    assert (evidence.claim, evidence.unverified_wording) == (page, "Acme Widgets sells rusty nails")


@pytest.mark.parametrize(
    "page", ["Acme Widgets Pty Ltd, of Perth, Australia, was fined.", "A court in Peru fined Acme Widgets."]
)
def test_a_verbatim_sentence_that_may_be_a_namesakes_is_evidence_and_says_so(judge, page):
    evidence = judge(page, page)
    assert (evidence.claim, evidence.maybe_namesake, evidence.unverified_wording) == (page, True, None)


@pytest.mark.parametrize(
    ("page", "claim", "reason"),
    [
        ("Acme Widgets opened a depot.", "Acme Widgets was fined.", "share no words"),
        ("Acme Widgets opened a depot.", "Acme Widgets opened a depot and was fined.", "says more"),
        (FINED, "Acme Widgets was fined £2,400,000.", "does not give 2400000"),
        (FINED, "Acme Widgets was fined in May 2024.", "does not give May"),
        (FINED, "Acme Widgets was fined for bribery.", "says more"),
        (f"{FINED} Its turnover is £9m.", "Acme Widgets was fined £9m.", "another amount"),
        ("Acme Widgets was cleared of fraud.", "Acme Widgets was convicted of fraud.", "meaning"),
        ("Acme Widgets has never been fined.", "Acme Widgets has been fined.", "meaning"),
        ("Acme Widgets was charged with fraud.", "Acme Widgets was convicted of fraud.", "says more"),
        ("Borax Ltd was fined for fraud.", "Acme Widgets was fined for fraud.", "names neither"),
    ],
)
def test_any_other_claim_is_ungrounded_and_says_why(judge, page, claim, reason):
    assert reason in judge(page, claim).reason


def test_an_invented_address_is_not_kept_as_a_link(judge):
    verdict = judge(FINED, FINED, url="https://news.example/b")
    assert (verdict.source_url, "No tool returned" in verdict.reason) == (None, True)


@pytest.mark.parametrize("quote", ["was fined £240", "Acme Widgets Ltd was fined heavily", "ined", "…"])
def test_a_quote_must_stand_whole_in_the_source(judge, quote):
    assert "does not stand" in judge(FINED, FINED, quote).reason


@pytest.mark.parametrize("seed", range(20))
def test_a_quote_is_found_whatever_its_whitespace_and_typography(seed):
    rng = random.Random(seed)
    words = 'Acme\'s chief said "the firm - as before - will not re-file its final accounts" today'.split()  # noqa: SIM905
    start = rng.randrange(len(words) - 4)
    page = rng.choice(["\n", "\u00a0", "  "]).join(words).translate(str.maketrans("'\"-", "’”–"))
    assert locate_quote(" ".join(words[start : start + 4]), page.replace("fi", "ﬁ"))
