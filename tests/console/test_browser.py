"""The console and the dossier, as an analyst's browser shows them."""

import re

from playwright.sync_api import expect

from kyb_local.demo import Article, Firm, Person, Stake, World, serve
from tests.console.browsing import DEMO, audit, expect_standing, open_case, press, write
from tests.support.model import answer, calls, finding, serve_model
from tests.support.world import inhabit

MARKUP = "<img src=x onerror=document.title='owned'>"


def test_a_check_is_corrected_started_once_and_its_namesake_settled(page, console, stack):
    page.goto(f"{console}/new")
    page.fill("[name=name]", "Ashquill Consulting Ltd")
    page.fill("[name=country]", "Narnia")
    press(page, "Start the check")
    expect(page.locator("#country-fault")).to_contain_text("This is not a known country")
    audit(page)

    page.fill("[name=country]", "uk")
    press(page, "Start the check")
    expect_standing(page, "Choose the company")
    page.go_back()
    expect(page.locator("[name=name]")).to_have_value("Ashquill Consulting Ltd")
    press(page, "Start the check")
    expect_standing(page, "Choose the company")
    assert len(list(stack.client.runs())) == 1

    audit(page)
    press(page, re.compile("Choose .*SC990005"))
    expect_standing(page, "Clear")
    expect(page.locator("#company")).to_contain_text("SC990005")


def test_a_false_hit_is_cleared_the_case_approved_and_the_clearance_withdrawn(page, console, stack, kyb):
    open_case(page, console, stack, DEMO["false-hit"])
    expect(page.get_by_role("button", name="Approve")).to_be_disabled()
    page.locator("#decide textarea").fill("Half a thought")
    page.get_by_label("Why this is not the listed party").fill("Passport seen.")
    audit(page)
    press(page, "Clear as a false hit")
    expect_standing(page, "ready for a decision")
    expect(page.locator("#decide textarea")).to_have_value("Half a thought")
    audit(page)

    press(page, "Approve the customer")
    expect_standing(page, "Approved")
    expect(page.locator("#done")).to_contain_text("This closed the case and made the customer active.")
    audit(page)
    page.get_by_role("link", name="Customer", exact=True).click()
    with page.expect_download() as download:
        press(page, "Audit bundle")
    assert kyb("verify", download.value.path()).code == 0

    withdraw = write(page, "Withdraw this clearance", "The passport was forged.")
    audit(page)
    withdraw.click()
    expect_standing(page, "Review required")


def test_the_queue_gains_new_cases_by_itself_and_works_from_the_keyboard(page, console, stack):
    escalated = stack.run(DEMO["jersey-chain"]).run_id
    stack.client.decide(escalated, "escalate", "Nobody will name the owners.")
    page.clock.install()
    page.goto(console)
    stack.run(DEMO["blocked-by-owners"])
    page.clock.fast_forward(10_000)
    rows = page.locator("[data-row]")
    expect(rows).to_have_text(["TIDEHOLLOW MARINE LTD", "NORTHVANE METALS LTD"])

    page.keyboard.press("/")
    page.keyboard.type("northvane metals limited\n")
    expect(rows).to_have_text(["NORTHVANE METALS LTD"])
    page.wait_for_load_state()
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator(".concern")).to_have_count(3)
    page.wait_for_load_state()
    page.keyboard.press("e")
    expect(page.locator(".party.bad")).to_have_count(2)

    page.emulate_media(media="print")
    expect(page.get_by_role("button")).to_have_count(0)
    expect(page.locator(".hit pre").first).to_be_visible()


def test_the_other_pages_are_accessible_and_fit_any_screen(page, console, stack):
    stack.run(DEMO["jersey-chain"])
    for path in ("/", "/customers", "/overview", "/sources", "/runs/r-absent"):
        page.goto(console + path)
        audit(page)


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
            expect(page.locator("mark")).to_contain_text(quote)
            expect(page.locator("#ungrounded")).to_contain_text(MARKUP)
            expect(page.locator("img, a[href^=javascript], blockquote b")).to_have_count(0)
            assert all(url.startswith((console, address)) for url in loaded)
    assert loaded == [dossier.as_uri()]
    audit(page)


def test_a_page_on_another_origin_cannot_start_a_run(page, console, stack):
    form = f"""<form method=post action="{console}/new"><input name=name value=Acme>
        <input name=country value=GB><input name=form_key value=1><button>Go</button></form>"""
    with serve(World()) as stranger:
        stranger.override("page", body=form, headers={"Content-Type": "text/html"})
        page.goto(f"http://127.0.0.1:{stranger.server_port}/page")
        press(page, "Go")
        expect(page.get_by_role("alert")).to_contain_text("another origin")
    assert not list(stack.client.runs())
