import random
import re
from pathlib import Path

import pytest

from kyb.domain.errors import BadSetting
from kyb.domain.run.policy import load_policy, severity
from kyb.domain.run.report import Reason

POLICY = load_policy()


def assess(*codes, policy=POLICY):
    return policy.assess(Reason(code=code, message=code) for code in codes)


def own_policy(tmp_path, text):
    (tmp_path / "policy.toml").write_text(text, encoding="utf-8-sig")
    return load_policy(tmp_path / "policy.toml")


@pytest.mark.parametrize(
    ("codes", "outcome", "risk"),
    [
        ((), "clear", "low"),
        (("name_former", "recently_incorporated"), "clear", "low"),
        (("name_former", "ownership_gap"), "request_information", "unknown"),
        (("ownership_gap", "sanctions_confirmed", "adverse_finding"), "review", "critical"),
        (("a_code_with_no_row",), "review", "unknown"),
    ],
)
def test_the_worst_reason_wins(codes, outcome, risk):
    assessment = assess(*codes)
    assert (assessment.outcome, assessment.risk) == (outcome, risk)
    assert assessment.review_required == (outcome != "clear")


def test_a_further_reason_never_improves_an_assessment():
    chance = random.Random(1)
    for _ in range(300):
        *codes, further = chance.sample(list(POLICY.reasons), chance.randint(1, 5))
        before, after = assess(*codes), assess(*codes, further)
        pairs = zip(severity(before.outcome, before.risk), severity(after.outcome, after.risk), strict=True)
        assert all(earlier <= later for earlier, later in pairs)


def test_a_file_overrides_only_what_it_names_and_changes_the_version(tmp_path):
    policy = own_policy(tmp_path, '[reasons.recently_incorporated]\noutcome = "review"')
    assert assess("recently_incorporated", policy=policy).outcome == "review"
    assert policy.reasons["name_former"] == POLICY.reasons["name_former"]
    assert policy.version != POLICY.version


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[reasons.name_formre]\noutcome = "review"', "name_formre"),
        ('[reasons.name_former]\noutcome = "maybe"', "name_former.outcome"),
        ('[reasons.name_former]\noutcom = "review"', "outcom: unknown field"),
        ('[reasons.run_failed]\noutcome = "clear"', "run_failed cannot be clear"),
        ("[reasons", "KYB_POLICY"),
        ("", "reasons.CODE"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, named):
    with pytest.raises(BadSetting, match=named):
        own_policy(tmp_path, text)


def test_the_manual_lists_every_row_as_it_is_shipped():
    manual = (Path(__file__).parents[2] / "docs/policy.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| (\w+) \| (`.+`) \|$", manual, re.MULTILINE)
    listed = {code: (outcome, risk) for outcome, risk, codes in rows for code in re.findall(r"\w+", codes)}
    assert listed == {code: (rule.outcome, rule.risk) for code, rule in POLICY.reasons.items()}
