"""A customer's exports and its erasure, as the console offers them."""

import httpx

from kyb.api.client import path
from kyb.audit.verify import verify_bundle
from kyb_local.demo import World


def test_a_customer_is_exported_and_erased_from_its_page(stack, open_console, tmp_path):
    (tmp_path / "policy.toml").write_text("[retention]\nyears = 0")
    with open_console(World()) as address, httpx.Client(headers={"Origin": address}) as browser:
        stack.configure({"KYB_POLICY": str(tmp_path / "policy.toml")})
        customer_id = stack.run({"name": "Acme Ltd", "country": "GB", "reference": "one"}).customer_id
        page = f"{address}/customers/{customer_id}"
        assert "cannot be erased. The relationship has not ended." in browser.get(page).text
        bundle = browser.post(f"{page}/exports", data={"format": "bundle"}).content
        assert verify_bundle(bundle).customer.name == "Acme Ltd"

        stack.client.post(path("customers", "one", "closure"), reason="Left.")
        assert "Erase for good" in browser.get(page).text
        erased = browser.post(f"{page}/erasure", data={"reason": "Asked."}, follow_redirects=True)
        assert (erased.status_code, "Erased the customer" in erased.text) == (200, True)
        listed = browser.get(f"{address}/customers")
        assert (listed.status_code, "Acme" in erased.text + listed.text) == (200, False)
