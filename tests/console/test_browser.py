"""The console and the dossier, as an analyst's browser shows them."""

import re

from playwright.sync_api import expect

from kyb_local.demo import DEMO_REQUESTS, Article, Firm, Person, Stake, World, serve
from tests.support.model import answer, calls, finding, serve_model
from tests.support.world import inhabit

expect.set_options(timeout=60_000)
MARKUP = "<img src=x onerror=document.title='owned'>"


def run_demo(stack, *kinds):
    requests = {request["reference"]: request for request in DEMO_REQUESTS}
    return [stack.run(requests[f"demo-{kind}"]).run_id for kind in kinds]


def press(page, label):
    page.get_by_role("button", name=label).first.click()


def test_a_check_is_started_and_its_namesake_settled_with_one_click(page, console):
    page.goto(f"{console}/new")
    page.fill("[name=name]", "Ashquill Consulting Ltd")
    page.fill("[name=country]", "Narnia")
    press(page, "Start the check")
    expect(page.locator("#country-fault")).to_contain_text("This is not a known country")
    expect(page.locator("[name=name]")).to_have_value("Ashquill Consulting Ltd")

    page.fill("[name=country]", "uk")
    press(page, "Start the check")
    expect(page.locator("#verdict-title")).to_have_text("Choose the company")
    press(page, re.compile("Choose .*SC990005"))
    expect(page.locator("#verdict-title")).to_have_text("Clear")
    expect(page.locator("#company")).to_contain_text("SC990005")


def test_a_false_hit_is_cleared_and_the_case_approved_exported_and_verified(page, console, stack, kyb):
    [run_id] = run_demo(stack, "false-hit")
    page.goto(f"{console}/runs/{run_id}")
    expect(page.locator(".hit .compare")).to_contain_text("KESSIMER, Anton")
    page.get_by_text("Clear as a false hit").click()
    page.get_by_label("Why this is not the listed party").fill("Passport seen.")
    press(page, "Clear this hit")
    expect(page.locator("#standing-title")).to_contain_text("Every hit is cleared")
    press(page, "Check again")
    expect(page.locator("#verdict-title")).to_have_text("Clear")
    expect(page.locator("#changes")).to_contain_text("Cleared")

    page.get_by_label("Approve").check()
    page.get_by_label("Reason", exact=True).fill("Nothing is left open.")
    press(page, "Record decision")
    expect(page.locator("#standing")).to_contain_text("Approved")
    with page.expect_download() as download:
        press(page, "Audit bundle")
    assert kyb("verify", download.value.path()).code == 0


def test_the_queue_puts_the_worst_first_and_works_from_the_keyboard(page, console, stack):
    run_demo(stack, "clean", "blocked-by-owners", "jersey-chain")
    page.goto(console)
    rows = page.locator("[data-row]")
    expect(rows).to_have_text(["Northvane Metals Ltd", "Tidehollow Marine Ltd", "Larkmere Bakery Ltd"])

    page.keyboard.press("/")
    page.keyboard.type("ownership gap\n")
    expect(rows).to_have_text(["Tidehollow Marine Ltd"])
    page.wait_for_load_state()
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator(".party.warn")).to_contain_text("CORVESSA")
    expect(page.locator(".share").first).to_have_text("75–100% shares")

    page.goto(f"{console}/?risk=critical")
    rows.click()
    expect(page.locator(".party.bad")).to_have_count(2)
    page.emulate_media(media="print")
    expect(page.get_by_role("button")).to_have_count(0)


def test_outside_text_stays_text_and_the_dossier_loads_nothing(page, open_console, stack, tmp_path):
    eve = Person(f"Eve {MARKUP}")
    firm = Firm("ACME WIDGETS LTD", "99000001", officers=[eve], owners=[Stake(eve)], address=MARKUP)
    quote, url = "Acme Widgets Ltd was fined for fraud.", "https://news.example/a"
    world = World([firm], articles=[Article(firm.name, url, "Fine", f"<b>News.</b> {quote} More follows.")])
    script = [
        calls(("web_search", {"query": "Acme Widgets"})),
        answer(finding(url, quote), finding("javascript:alert(1)", MARKUP), summary=MARKUP),
    ]
    with serve_model(script) as model, inhabit(stack, world, **model.environment):
        run_id = stack.run({"name": firm.name, "country": "GB", "reference": MARKUP}).run_id
    dossier = tmp_path / "dossier.html"
    dossier.write_bytes(stack.client.export(run_id, "html")[1])

    with open_console(world) as console:
        for address in (f"{console}/runs/{run_id}", dossier.as_uri()):
            loaded = []
            page.on("request", lambda request, loaded=loaded: loaded.append(request.url))
            page.goto(address)
            expect(page.locator("#company")).to_contain_text(MARKUP)
            expect(page.locator("mark")).to_have_text(quote)
            expect(page.locator("#ungrounded")).to_contain_text(MARKUP)
            expect(page.locator("img, a[href^=javascript], blockquote b")).to_have_count(0)
            assert all(url.startswith((console, address)) for url in loaded)
    assert loaded == [dossier.as_uri()]


def test_a_page_on_another_origin_cannot_start_a_run(page, console, stack):
    form = f"""<form method=post action="{console}/new"><input name=name value=Acme>
        <input name=country value=GB><input name=form_key value=1><button>Go</button></form>"""
    with serve(World()) as stranger:
        stranger.override("page", body=form, headers={"Content-Type": "text/html"})
        page.goto(f"http://127.0.0.1:{stranger.server_port}/page")
        press(page, "Go")
        expect(page.get_by_role("alert")).to_contain_text("another origin")
    assert not list(stack.client.runs())
