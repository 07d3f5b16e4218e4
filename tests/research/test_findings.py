"""A finding's category, stage and date, its sources, and what a policy does with them."""

import random
from datetime import date

import pytest

from kyb.domain.errors import BadSetting
from kyb.domain.run.policy import load_policy
from kyb.domain.run.report import Reason
from kyb.domain.value import now

OUTLETS = [
    "Acme Widgets Ltd was fined £240,000 for polluting a stream.",
    "The Environment Agency handed Acme Widgets a £240k penalty over a chemical spill.",
    "Acme Widgets must pay nearly £250,000 after solvents leaked from its works, magistrates ruled.",
    "Widget maker Acme Widgets fined over stream pollution",
    "Magistrates have fined Acme Widgets 240,000 pounds.",
]


def pages(texts):
    return [{"text": text, "url": f"https://{len(text)}.example/"} for text in texts]


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("Acme Widgets is accused of bribing a mayor.", ("corruption", "alleged", None)),
        (
            "Police raided Acme Widgets in May 2024 over money laundering.",
            ("laundering", "investigated", "2024-05"),
        ),
        ("Acme Widgets was charged with tax fraud on March 3, 2021.", ("tax", "charged", "2021-03-03")),
        ("Acme Widgets was convicted of fraud in 2019.", ("fraud", "decided", "2019")),
        ("Acme Widgets, founded in 1998, was fined under the GDPR.", ("privacy", "decided", None)),
        ("Acme Widgets could be fined for price fixing.", ("competition", "alleged", None)),
        ("Acme Widgets entered administration on 31 February 2020.", ("insolvency", "decided", "2020-02-31")),
        ("Borax Ltd sued Acme Widgets.", ("lawsuit", "alleged", None)),
    ],
)
def test_a_finding_has_a_category_a_stage_and_a_date(researched, text, traits):
    assert [(it.category, it.stage, it.date) for it in researched(text).findings] == [traits]


@pytest.mark.parametrize("seed", range(8))
def test_one_story_is_one_finding_with_one_id_whichever_outlets_are_found(researched, seed):
    [whole] = researched(*pages(OUTLETS)).findings
    some = [OUTLETS[0], *random.Random(seed).sample(OUTLETS[1:], seed % 5)]
    [part] = researched(*pages(some[::-1])).findings
    assert (len(whole.sources), whole.category, whole.stage) == (5, "environment", "decided")
    assert (part.id, len(part.sources)) == (whole.id, len(some))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("was fined £240,000 for pollution", "was fined £15,000 for pollution"),
        ("was fined for pollution in 2019", "was fined for pollution in 2024"),
        ("was fined £5,000 for pollution in 2019", "was fined £5,000 for pollution in 2024"),
        ("was fined for pollution", "was fined for bribery"),
        ("was sued by a supplier over a late delivery", "was sued by a neighbour over night noise"),
    ],
)
def test_two_stories_stay_two_findings(researched, one, other):
    assert len({it.id for it in researched(f"Acme Widgets {one}.", f"Acme Widgets {other}.").findings}) == 2


RULES = """
[[findings]]
category = ["fraud", "corruption"]
stage = "decided"
risk = "high"

[[findings]]
older_than_years = 10
outcome = "clear"
risk = "low"
"""


@pytest.mark.parametrize(
    ("text", "published_on", "verdict"),
    [
        ("was convicted of fraud in 2001", None, ("review", "high")),
        ("was accused of fraud", None, ("review", "medium")),
        ("was sued in 2001", None, ("clear", "low")),
        ("was sued", date(2001, 1, 1), ("clear", "low")),
        ("was sued over a sale in 2001", now().date(), ("review", "medium")),
    ],
)
def test_the_first_rule_that_fits_a_finding_decides(researched, tmp_path, text, published_on, verdict):
    (tmp_path / "policy.toml").write_text(RULES)
    [finding] = researched({"text": f"Acme Widgets {text}.", "published_on": published_on}).findings
    reason = Reason(code="adverse_finding", message="", finding=finding.traits)
    assessment = load_policy(tmp_path / "policy.toml").assess([reason])
    assert (assessment.outcome, assessment.risk) == verdict


@pytest.mark.parametrize("rule", ['category = "fruad"', "category = []", "older_than = 3"])
def test_a_mistyped_rule_is_refused(tmp_path, rule):
    (tmp_path / "policy.toml").write_text(f'[[findings]]\n{rule}\noutcome = "clear"')
    with pytest.raises(BadSetting, match="findings"):
        load_policy(tmp_path / "policy.toml")
