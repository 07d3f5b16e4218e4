"""Random graphs, answered again in the slowest and plainest way, with exact fractions."""

import itertools
import random
from fractions import Fraction

import pytest

from tests.ownership.files import HIGH, LOW, MIDDLE, analyse, verdicts

PEOPLE = ["P1", "P2", "P3", "P4"]


def random_shares(rng, companies, *, loops):
    """Round figures, so that sums often land on a threshold. Each company keeps an outside holder."""
    shares = {}
    for position, company in enumerate(companies):
        others = [it for it in companies if it != company] if loops else companies[position + 1 :]
        holders = [
            *rng.sample(PEOPLE, rng.randint(1, 2)),
            *rng.sample(others, min(len(others), rng.randint(1, 3))),
        ]
        cuts = [0, *sorted(rng.sample(range(5, 105, 5), len(holders))), 100]
        shares |= {(holder, company): cuts[i + 1] - cuts[i] for i, holder in enumerate(holders)}
    return shares


def interests(shares, target):
    """Solves x = e + Wx."""
    nodes = sorted({node for pair in shares for node in pair})
    rows = [[(a == b) - Fraction(shares.get((a, b), 0)) / 100 for b in nodes] + [a == target] for a in nodes]
    for i in range(len(nodes)):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        rows = [
            row if j == i or not row[i] else [a - row[i] * b for a, b in zip(row, rows[i], strict=True)]
            for j, row in enumerate(rows)
        ]
    return {node: row[-1] * 100 for node, row in zip(nodes, rows, strict=True)}


def held(shares, group, company):
    return sum(shares.get((member, company), 0) for member in group)


def captured(shares, founders, enough):
    group = set(founders)
    while more := {c for _, c in shares if c != "S" and c not in group and enough(held(shares, group, c))}:
        group |= more
    return group


def oracle(shares, listed):
    def commanded(party):
        return held(shares, captured(shares, [party], lambda pct: pct > 50), "S")

    effective = interests(shares, "S")
    people = [person for person in PEOPLE if person in effective]
    above = [
        interests(shares, company) for company in {c for _, c in shares} - {"S"} if commanded(company) > 50
    ]
    together = held(shares, captured(shares, listed, lambda pct: pct >= 50), "S") >= 50
    return {
        "effective": {person: effective[person] for person in people if effective[person]},
        "eu": {p for p in people if max(effective[p], commanded(p), *(it[p] for it in above)) >= 25},
        "uk": {p for p in people if commanded(p) > 25},
        "us": {p for p in people if effective[p] >= 25},
        "blocked": {"ofac": together, "eu": together, "uk": any(commanded(party) > 50 for party in listed)},
    }


def rows(shares):
    return [(*pair, pct) for pair, pct in shares.items()]


@pytest.mark.parametrize("loops", [False, True])
def test_exact_shares_agree(loops):
    for seed in range(150):
        rng = random.Random(seed)
        shares = random_shares(rng, list("SABCDE")[: rng.randint(1, 6)], loops=loops)
        holders = sorted({owner for owner, _ in shares} - {"S"})
        listed = rng.sample(holders, min(2, len(holders)))
        expected, found = oracle(shares, listed), analyse(*rows(shares), listed=listed)

        for person, pct in expected["effective"].items():
            assert found.effective_pct[person] == pytest.approx((float(pct), float(pct)), abs=1e-9), seed
        for regime in ("eu", "uk", "us"):
            assert verdicts(found, regime) == dict.fromkeys(expected[regime], "met"), (seed, regime)
            for owner in found.beneficial_owners[regime]:
                assert owner.paths, seed
                for path in owner.paths:
                    assert (path[0], path[-1], len(set(path))) == (owner.party, "S", len(path)), seed
                    assert set(itertools.pairwise(path)) <= shares.keys(), seed
        blocked = {regime: "met" if caught else "not_met" for regime, caught in expected["blocked"].items()}
        assert found.blocked == blocked, seed


@pytest.mark.parametrize("loops", [False, True])
def test_bands_enclose_the_shares_that_they_hide(loops):
    def band(pct):
        return pct if pct <= 25 else LOW if pct <= 50 else MIDDLE if pct < 75 else HIGH

    for seed in range(100):
        rng = random.Random(seed)
        shares = random_shares(rng, list("SABCD"), loops=loops)
        listed = [rng.choice(sorted({owner for owner, _ in shares} - {"S"}))]
        truth = oracle(shares, listed)
        found = analyse(*((*pair, band(pct)) for pair, pct in shares.items()), listed=listed)

        for person, pct in truth["effective"].items():
            low, high = found.effective_pct[person]
            assert low - 1e-9 <= pct <= high + 1e-9, seed
        for regime in ("eu", "uk", "us"):
            named = verdicts(found, regime)
            assert {it for it in named if named[it] == "met"} <= truth[regime] <= named.keys(), (seed, regime)
        for regime, caught in truth["blocked"].items():
            assert found.blocked[regime] in ("possible", "met" if caught else "not_met"), (seed, regime)


@pytest.mark.parametrize("seed", range(2))
def test_a_knot_too_large_to_eliminate_agrees(seed):
    companies = ["S", *(f"C{number}" for number in range(44))]
    shares = random_shares(random.Random(seed), companies, loops=True)
    shares = {pair: pct / 2 for pair, pct in shares.items()}
    shares |= {pair: shares.get(pair, 0) + 50 for pair in itertools.pairwise([*companies, "S"])}

    found, expected = analyse(*rows(shares)), interests(shares, "S")

    assert len(found.loops[0]) == 45
    for person in PEOPLE:
        assert found.effective_pct[person] == pytest.approx((float(expected[person]),) * 2, abs=1e-9)
