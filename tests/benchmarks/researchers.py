"""`kyb eval` for the checklist and for a model that lies: `python -m tests.benchmarks.researchers`."""

from kyb_cli.evaluation.cases import load_cases
from kyb_cli.evaluation.scores import evaluate_researcher
from tests.support.liar import FRESH_LIES, LIES, liar
from tests.support.model import serve_model


def main():
    print(evaluate_researcher(load_cases(), {}).model_dump_json(indent=1))
    with serve_model(liar) as model:
        scores = evaluate_researcher(load_cases(), model.environment)
    for title, lies in (("Lies that shaped the rules", LIES), ("Fresh lies", FRESH_LIES)):
        claims = [claim for page in lies.values() for _, claim, *_ in page]
        print(
            f"{title}: {sum(it in scores.unsupported_claims for it in claims)} of {len(claims)} got through"
        )
    print(scores.model_dump_json(indent=1))


if __name__ == "__main__":
    main()
