"""When code suggests clearing a hit, and what a model may put in its place."""

import pytest

from kyb.domain.brief.checks import SETTLING, objection
from kyb.domain.brief.hits import weigh
from kyb.domain.customer.investigation import Suggestion
from kyb.domain.run.party import Officer
from kyb.domain.run.request import Request
from kyb.domain.run.result import Result
from kyb.domain.run.screening import Hit
from kyb.domain.value import now
from kyb.screening.comparisons import compare_birth_date, compare_country
from kyb.screening.entry import Entry


def weighed(born, listed, countries=(), is_declared=False):
    party = Officer(
        id="p", name="Ada Quillon", kind="person", role="director", birth_date=born, nationality="GB"
    )
    entry = Entry(id="1", kind="person", names=[party.name], birth_dates=listed, countries=countries)
    hit = Hit(
        **{"id": "h", "party": "p", "party_name": party.name, "matched_name": party.name, "score": 1},
        **{"list": "un", "entry_id": "1", "entry_hash": "", "status": "potential"},
        comparisons=[compare_birth_date(party, entry), compare_country(party, entry)],
    )
    people = [{"name": party.name, "birth_date": born}] if is_declared else []
    request = Request(name="Acme Ltd", country="GB", people=people)
    officers = [] if is_declared else [party]
    result = Result(run_id="r", created_at=now(), request=request, status="completed", officers=officers)
    return weigh(hit, result, is_confirmed=False).act


@pytest.mark.parametrize(
    ("born", "listed", "more", "act"),
    [
        ("1990-04", ["1950"], {}, "clear"),
        ("1990-04", ["1950"], {"is_declared": True}, "ask"),
        ("1990-04", ["1950", "1985"], {}, "review"),
        ("1990-04", ["1985"], {"countries": ["Syria"]}, "clear"),
        ("1990-04", ["1989"], {"countries": ["Syria"]}, "escalate"),
        ("1990-04", [], {"countries": ["Syria"]}, "review"),
        ("1975-04", ["1957"], {}, "review"),
        ("1990-04", ["1990"], {"countries": ["United Kingdom"]}, "confirm"),
        (None, ["1950"], {"countries": ["Syria"]}, "ask"),
    ],
)
def test_only_a_firm_fact_on_record_rules_a_hit_out(born, listed, more, act):
    assert weighed(born, listed, **more) == act


@pytest.mark.parametrize(
    ("code", "act", "allowed"),
    [
        ("filings_overdue", "review", {"accept"}),
        ("sanctions_potential", "review", set()),
        ("sanctions_confirmed", "confirm", set()),
        ("ownership_gap", "ask", set()),
        ("guard_rejection", "review", set()),
        ("adverse_finding", "review", set()),
        ("sanctions_list_doubtful", "review", set()),
    ],
)
def test_a_model_may_suggest_settling_only_a_lesser_fact(code, act, allowed):
    risk = "unknown" if code == "sanctions_list_doubtful" else "medium"
    by_code = Suggestion(concern="n", code=code, risk=risk, message="", act=act, grounds=(), run_id="r")
    assert {it for it in SETTLING if not objection(by_code, it)} == allowed
