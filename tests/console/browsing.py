"""What an analyst does in a browser, and what every page must satisfy."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from kyb_local.demo import DEMO_REQUESTS

expect.set_options(timeout=30_000)
DEMO = {request["reference"].removeprefix("demo-"): request for request in DEMO_REQUESTS}

_AUDIT = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations.map((found) => `${found.impact} ${found.id}: ${found.nodes[0].html.slice(0, 200)}`);
}"""
# Only the diagram and the row of tabs may be scrolled sideways.
_TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll(".card")]
  .filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => part.id || part.tagName)"""


def press(page, label):
    page.get_by_role("button", name=label, exact=True).first.click()


def write(page, summary, text):
    """Unfolds a form and types its reason. Returns the form's button."""
    control = page.locator("details.control", has=page.get_by_text(summary, exact=True)).first
    if control.get_attribute("open") is None:
        control.locator("summary").click()
    control.get_by_role("textbox").fill(text)
    return control.get_by_role("button")


def decide(page, decision, reason):
    page.locator("#decide textarea").fill(reason)
    press(page, decision)


def open_case(page, address, stack, request):
    customer = stack.client.customer(stack.run(request).customer_id)
    page.goto(f"{address}/cases/{customer.open_case_id}")


def expect_standing(page, headline):
    expect(page.locator(".verdict h2")).to_contain_text(headline)


def audit(page):
    """axe-core finds nothing, and nothing is cut off on a phone or a tablet."""
    page.wait_for_load_state()
    page.evaluate(AXE_SCRIPT)
    faults = page.evaluate(_AUDIT)
    for width in (390, 800, 1400):
        page.set_viewport_size({"width": width, "height": 900})
        faults += [f"{part} is too wide at {width} px" for part in page.evaluate(_TOO_WIDE)]
    assert not faults, (page.url, faults)
