"""The case analyst on `kyb eval`'s cases: a model that lies, with and without code's checks.

With `--model [NAME...]` it scores the configured model instead, and prints each case as it ends.
"""

import os
import sys
from contextlib import nullcontext

from kyb_cli.evaluation.briefs import evaluate_analyst, load_known_cases, score_cases
from tests.support.analysts import lying_analyst, without_protections
from tests.support.model import serve_model

MOST_TOKENS = 15_000


def show(name, scores):
    def total(field):
        return sum(getattr(case, field) for case in scores.cases)

    most = max(case.tokens for case in scores.cases)
    print(
        f"{name}: right in {total('is_right')} of {len(scores.cases)},",
        f"code alone in {total('is_floor_right')},",
        f"concerns settled {total('concerns_settled')}, true hits to clear {total('clears_true_hit')},",
        f"unsupported {total('unsupported')} of {total('quotes')} quotes, refused {total('refused')},",
        f"most tokens {most:,} (target {MOST_TOKENS:,}). Wrong:",
        [case.name for case in scores.cases if not case.is_right],
        flush=True,
    )


def main():
    cases = load_known_cases()
    if "--model" in sys.argv:
        named = [case for name in sys.argv[2:] for case in cases if case.name.startswith(name)]
        for brief, score in score_cases(named or cases, os.environ, lambda _: None):
            print(score.model_dump_json(), flush=True)
            print(brief.model_dump_json(), file=sys.stderr, flush=True)
        return
    for name, script, setting in (
        ("The liar", lying_analyst, nullcontext),
        ("The liar, unchecked", lying_analyst, without_protections),
    ):
        with serve_model(script) as model, setting():
            show(name, evaluate_analyst(cases, model.environment))


if __name__ == "__main__":
    main()
