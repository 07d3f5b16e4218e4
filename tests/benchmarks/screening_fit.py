"""Fits the matcher's weights to labelled names, and writes them to its weights.toml.

    KYB_REFERENCE_DATA=FOLDER uv run --with scipy python -m tests.benchmarks.screening_fit

It is a logistic regression in which no weight may change its sign. Only the tuning part of each set is read.
"""

import os
import re
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from kyb.screening.matching.scoring import WEIGHTS_FILE, signs, weights
from tests.benchmarks.screening_sets import labelled_sets

# How much one name of each set counts. Raising a set of unlisted names trades recall for fewer false alerts.
IMPORTANCE = {
    "person": {
        "aliases": 1,
        "other aliases": 0.3,
        "distorted": 1,
        "unlisted": 4,
        "namesakes": 0.1,
        "examples": 20,
    },
    "company": {
        "aliases": 1,
        "other aliases": 0.3,
        "distorted": 1,
        "unlisted": 4,
        "namesakes": 0.02,
        "examples": 20,
    },
}
_SHRINKAGE = 0.02
_ROUNDS = 3


def observe(query, index, names):
    """The signs of each candidate that is the listed party, or of each that is not where none should be."""
    rows = []
    for place, aligned in index.names.candidates(query.name, query.kind):
        entry = index.entry(place.entry)
        is_exact = "".join(aligned.asked.words) == "".join(aligned.listed.words)
        if query.expected_id and entry.id != query.expected_id:
            continue
        if entry.kind != query.kind or place.name >= len(entry.names) or entry.id == query.own_id:
            continue
        if is_exact:
            return []
        if aligned.pairs:
            found = signs(aligned)
            rows.append([float(found[name]) for name in names])
    return rows


def fit(kind, sets):
    names, fitted = list(weights(kind)), np.array(list(weights(kind).values()), dtype=float)
    bounds = [(None, 0) if np.signbit(weight) else (0, None) for weight in fitted]
    observed = [
        (np.array(rows), 1 if query.expected_id else -1, IMPORTANCE[kind][title])
        for title, index, queries in sets
        for query in queries
        if query.kind == kind and (rows := observe(query, index, names))
    ]
    labels, importance = (np.array([each[at] for each in observed]) for at in (1, 2))

    def loss(trial, best):
        margins = labels * (best @ trial)
        gradient = -best.T @ (importance * labels * expit(-margins)) + 2 * _SHRINKAGE * trial
        return importance @ np.logaddexp(0, -margins) + _SHRINKAGE * trial @ trial, gradient

    for _ in range(_ROUNDS):
        # A name is judged by its best candidate, and which that is depends on the weights.
        best = np.array([rows[np.argmax(rows @ fitted)] for rows, _, _ in observed])
        fitted = minimize(loss, fitted, args=(best,), jac=True, bounds=bounds).x
    return dict(zip(names, np.abs(fitted), strict=True))


def write(kind, fitted):
    def rewrite(table):
        return re.sub(r"(?m)^(\w+) = [\d.]+", lambda line: f"{line[1]} = {fitted[line[1]]:.2f}", table[0])

    WEIGHTS_FILE.write_text(re.sub(rf"\[{kind}\.[^\[]*", rewrite, WEIGHTS_FILE.read_text()))


def main():
    sets = labelled_sets(Path(os.environ["KYB_REFERENCE_DATA"]))
    for kind in IMPORTANCE:
        write(kind, fit(kind, sets))


if __name__ == "__main__":
    main()
