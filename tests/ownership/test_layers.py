"""The rating's count of layers of owners."""

import pytest

from kyb.domain.run.policy import load_policy
from kyb.domain.run.profile import Profile
from kyb.domain.run.rating import rate
from kyb.domain.run.request import Request
from kyb.domain.run.result import Result
from kyb.domain.value import now
from kyb_local.demo import Stake
from tests.ownership.cast import OFFSHORE, REQUEST, TOM, UNA, company

PARENT = {"name": OFFSHORE.name, "kind": "company", "country": "JE", "roles": ["owner"]}
OWNER = {"name": UNA.name, "roles": ["owner"], "pct": 100}
OF_PARENT = OWNER | {"owns": OFFSHORE.name}


@pytest.mark.parametrize(
    ("holder", "people", "layers"),
    [
        (company(2, company(3, OFFSHORE)), [], 3),
        (company(2, company(3, OFFSHORE)), [PARENT, OF_PARENT], 4),
        (company(2, OFFSHORE), [PARENT, OF_PARENT], 3),
        (company(2, OFFSHORE), [OWNER], 3),
        (company(2, company(3)), [OWNER], 3),
        (company(2, OFFSHORE), [], None),
        (OFFSHORE, [PARENT, OF_PARENT], None),
        (company(2), [OWNER], None),
        (TOM, [OWNER | {"name": TOM.name}], None),
    ],
)
def test_a_declaration_adds_its_layers_and_takes_none_away(bakery, holder, people, layers):
    facts = bakery({"people": people}, owners=[Stake(holder)]).facts
    policy = load_policy()
    result = Result.model_construct(
        **dict(facts), request=Request(**REQUEST), created_at=now(), assessment=policy.assess(facts.reasons)
    )
    said = [
        factor.message
        for factor in rate(Profile.of(result), policy.rating).factors
        if factor.code == "many_layers"
    ]
    assert said == ([f"Its ownership runs through {layers} layers."] if layers else [])
