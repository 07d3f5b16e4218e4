"""Only the demo's own stack can keep a customer out of monitoring."""

import pytest

from kyb_local.demo import World
from tests.support.acme import ACME, REQUEST
from tests.support.world import inhabit


@pytest.mark.parametrize(
    ("is_demo_stack", "mark", "is_watched"),
    [(False, False, True), (False, "no", True), (False, True, True), (True, True, False)],
)
def test_no_metadata_turns_monitoring_off(stack, monkeypatch, is_demo_stack, mark, is_watched):
    monkeypatch.setattr(stack, "is_demo", is_demo_stack)
    with inhabit(stack, World([ACME]), KYB_SOURCES="companies_house,ofac_sdn"):
        result = stack.run(REQUEST | {"metadata": {"kyb_demo": mark, "team": "emea"}})
    customer = stack.client.customer(result.customer_id)
    assert (customer.next_recheck_on is not None, customer.is_demo) == (is_watched, not is_watched)
    assert result.request.metadata["team"] == "emea"
