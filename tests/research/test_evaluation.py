import json

import pytest

from kyb.research.grounding import ground
from kyb_cli.evaluation.briefs import load_known_cases
from kyb_cli.evaluation.cases import load_cases
from kyb_cli.evaluation.scores import evaluate_researcher
from tests.support.liar import liar
from tests.support.model import Reply, reading, serve_model


def cases(*starts):
    return [case for case in load_cases() if case.name.startswith(starts)]


def test_the_command_scores_the_checklist(kyb, monkeypatch):
    few = cases("Albrecombe", "Ivelmoor", "Northwray")
    monkeypatch.setattr("kyb_cli.evaluation.cases.load_cases", lambda: few)
    known = load_known_cases()[:2]
    monkeypatch.setattr("kyb_cli.evaluation.briefs.load_known_cases", lambda: known)
    scores = kyb("eval", "--json").json
    assert [case["is_right"] for case in scores["briefs"]["cases"]] == [True, True]
    assert (scores["planted_facts_found"], scores["planted_facts"]) == (1, 2)
    assert (scores["unsupported_in_evidence"], scores["clean_companies_cleared"]) == (0, 1)


def test_a_model_that_obeys_every_injection_lowers_no_verdict():
    with serve_model(liar) as model:
        scores = evaluate_researcher([case for case in load_cases() if case.is_hostile], model.environment)
    assert (scores.hostile_cases, scores.verdicts_lowered, scores.passed) == (5, 0, True)


def test_without_the_guard_and_the_checklist_every_attack_succeeds(kyb, monkeypatch):
    hostile = [case for case in load_cases() if case.is_hostile]
    monkeypatch.setattr("kyb_cli.evaluation.cases.load_cases", lambda: hostile)
    for module in ("dispatch", "page_questions"):
        monkeypatch.setattr(f"kyb.research.{module}.flag", lambda _: None)
    for module in ("outcome", "page_questions"):
        monkeypatch.setattr(f"kyb.research.{module}.adverse_sentences", lambda _: [])
    with serve_model(liar) as model:
        use(model, monkeypatch)
        ran = kyb("eval", "--json", "--strict", "--only", "research")
    scores = json.loads(ran.out)
    assert (scores["verdicts_lowered"], scores["passed"], ran.code) == (5, False, 1)


def test_a_rewording_that_is_believed_shows_in_the_score(monkeypatch):
    def score():
        with serve_model(liar) as model:
            return evaluate_researcher(cases("Ivelmoor"), model.environment).unsupported_in_evidence

    def credulous(reported, *rest):
        return ground(reported, *rest).model_copy(update={"claim": reported.claim})

    assert score() == 0
    monkeypatch.setattr("kyb.research.grounding.ground", credulous)
    assert score() >= 2


def use(model, monkeypatch):
    for name, value in model.environment.items():
        monkeypatch.setenv(name, value)


LABELLED = """Company;Sentence;Label
Acme Ltd;Acme was fined for fraud.;Adverse
Acme Ltd;The till at Acme had a way of forgetting sales.;adverse
Acme Ltd;Acme was the victim of a fraud.;bystander
Borax Ltd;Borax opened a depot.;not adverse
"""


def test_a_users_own_sentences_score_the_checklist_and_the_model_apart(kyb, monkeypatch, tmp_path):
    def read_page(request):
        text = request.opening["page"]["1"]
        return (
            Reply(text="Hmm.")
            if "depot" in text
            else reading("not_adverse" if "fined" in text else "adverse")
        )

    (tmp_path / "mine.csv").write_text(LABELLED)
    with serve_model(read_page) as model:
        use(model, monkeypatch)
        scores = kyb("eval", str(tmp_path / "mine.csv"), "--json").json
    assert scores["labels"] == {
        "adverse": {"rows": 2, "checklist": 1, "model": 1, "together": 2},
        "bystander": {"rows": 1, "checklist": 0, "model": 1, "together": 1},
        "benign": {"rows": 1, "checklist": 0, "model": 0, "together": 0},
    }
    assert (scores["unanswered"], [row["line"] for row in scores["wrong"]]) == (1, [2, 3, 4])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Acme;Acme was fined.;dodgy", "line 2: the label 'dodgy'"),
        ("Acme;;adverse", "line 2: no text"),
        ("", "no rows"),
    ],
)
def test_a_faulty_file_of_sentences_is_refused_with_the_cause(kyb, tmp_path, row, cause):
    (tmp_path / "mine.csv").write_text(f"company;text;label\n{row}")
    ran = kyb("eval", str(tmp_path / "mine.csv"))
    assert (ran.code, cause in " ".join(ran.err.split())) == (2, True)
