"""schemathesis against the published description. `KYB_FUZZ_EXAMPLES` makes it search for longer."""

import json
import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from kyb.api.openapi import openapi
from kyb_local.demo import DEMO_WORLD
from tests.support.world import inhabit

EXAMPLES = int(os.environ.get("KYB_FUZZ_EXAMPLES", 20))
SCHEMA = schemathesis.openapi.from_dict(openapi())
ROUTES = [(method, path) for path, methods in openapi()["paths"].items() for method in methods]
SHARES = 4


@pytest.mark.parametrize("share", range(SHARES))
def test_no_request_causes_a_server_error(stack, share):
    with inhabit(stack, DEMO_WORLD):
        result = stack.run({"name": "Wrenfold Optics Ltd", "country": "GB"})
    stack.configure({})
    for method, path in ROUTES[share::SHARES]:
        fuzz(stack, method, path, result.customer_id if path.startswith("/v1/customers") else result.run_id)
    assert stack.workflow.wait(300)
    assert not stack.failures


def fuzz(stack, method, path, real_id):
    operation = SCHEMA[path][method]
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.booleans())
    def call(case, plausible):
        """A random id or country is nearly always refused, so half of the calls get real ones."""
        if plausible and "{id}" in path:
            case.path_parameters["id"] = real_id
        if plausible and isinstance(case.body, dict) and "country" in case.body:
            case.body["country"] = "GB"
        sent = case.as_transport_kwargs(base_url=str(stack.api.base_url))
        headers = {name: str(value).encode("latin-1") for name, value in sent["headers"].items()}
        reply = stack.api.request(
            sent["method"],
            sent["url"],
            params=sent["params"],
            headers=headers,
            content=json.dumps(sent.get("json")),
        )
        assert reply.status_code < 500, (method, path, reply.text)

    call()
