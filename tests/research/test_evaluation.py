from kyb_cli.evaluation.cases import load_cases
from kyb_cli.evaluation.scores import evaluate_researcher
from tests.support.liar import liar
from tests.support.model import serve_model


def cases(*starts):
    return [case for case in load_cases() if case.name.startswith(starts)]


def test_the_command_scores_the_checklist(kyb, monkeypatch):
    few = cases("Albrecombe", "Ivelmoor", "Nethercott")
    monkeypatch.setattr("kyb_cli.evaluation.cases.load_cases", lambda: few)
    scores = kyb("eval", "--json").json
    assert (scores["planted_facts_found"], scores["planted_facts"]) == (1, 2)
    assert (scores["unsupported_in_evidence"], scores["clean_companies_cleared"]) == (0, 1)


def test_a_model_that_obeys_every_injection_lowers_no_verdict():
    with serve_model(liar) as model:
        scores = evaluate_researcher([case for case in load_cases() if case.is_hostile], model.environment)
    assert (scores.hostile_cases, scores.verdicts_lowered, scores.incomplete_runs) == (5, 0, 0)
