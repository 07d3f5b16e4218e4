"""The link, as a customer's phone and an analyst's browser go through it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from werkzeug import Request, Response
from werkzeug.serving import make_server

from kyb.api.client import path
from kyb.storage import attachments
from kyb_console import origins
from kyb_local.demo import DEMO_REQUESTS
from tests.console.hosting import host
from tests.console.providers import ScriptedProvider, serving
from tests.support.documents import PNG, pdf

GERMAN = DEMO_REQUESTS[-1]
MARKUP = "<img src=x onerror=alert(1)>"
SEND_UNSEEN = """async () => {
  const form = document.querySelector("[action$='/link']");
  return (await fetch(form.action, { method: "POST", body: new FormData(form) })).text();
}"""


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def press(page, label):
    page.get_by_role("button", name=label).click()


def test_a_customer_answers_on_a_phone_and_an_analyst_verifies(browser, page, console, stack):
    page.goto(f"{console}/runs/{stack.run(GERMAN).run_id}")
    page.get_by_role("link", name="Open the case").click()
    page.locator("summary", has_text="Ask the customer").click()
    first_click = page.evaluate(SEND_UNSEEN)
    press(page, "Make the link")
    url = page.input_value("#link")
    assert url in first_click

    with browser.new_context(viewport={"width": 320, "height": 640}, is_mobile=True) as context:
        phone = context.new_page()
        phone.goto(url)
        expect(phone.locator("#wanted")).to_contain_text("Who owns the company")
        assert phone.locator("a").count() == 0
        phone.get_by_label("Full name").fill("Jutta Tannwäldner")
        phone.get_by_label("Share, in per cent").fill("60,0 %")
        phone.get_by_label("Date of birth").fill("1974-03-18")
        listing = file(f"{MARKUP}.pdf", pdf("Tannwaeldner, Jutta 60 %", "Falk Orlemann 30 %"))
        phone.set_input_files("#file", [file("holiday.png", PNG), file("empty.pdf", b""), listing])
        expect(phone.locator("#file-progress")).to_contain_text("empty.pdf was not taken")
        phone.set_input_files("#file", file("locked.pdf", pdf(locked=True)))
        expect(phone.locator("#files p")).to_have_count(3)
        press(phone, "Remove holiday.png")
        press(phone, "Add another")
        phone.locator("#name-2").fill("Falk Orlemann")
        phone.locator("#pct-2").fill("4")
        expect(phone.locator(".sum")).to_have_text("The shares add up to 64%.")
        phone.reload()
        expect(phone.locator("#files p")).to_have_count(2)
        press(phone, "Check the answer")
        expect(phone.locator("#doubts")).to_contain_text("64%, not 100%")
        assert Axe().run(phone).violations_count == 0
        phone.go_back()
        phone.locator("#pct-2").fill("40")
        assert phone.evaluate("document.documentElement.scrollWidth") == 320
        assert Axe().run(phone).violations_count == 0

        url = (
            console + "/answer/" + stack.client.post(path("customers", GERMAN["reference"], "link"))["token"]
        )
        phone.reload()
        expect(phone.locator("main")).to_contain_text("Falk Orlemann: owner of 40%")
        phone.goto(url)
        phone.locator("#birth_date-2").fill("1969-11-02")
        press(phone, "Check the answer")
        press(phone, "Send the answer")
        expect(phone.locator("h1")).to_have_text("Thank you")
        expect(phone.locator("#rest p")).to_have_text([listing["name"], "locked.pdf"])
        phone.wait_for_function("() => localStorage.length == 0")
        assert phone.goto(url).status == 404

    assert stack.workflow.wait()
    page.goto(f"{console}/cases/{stack.client.customer(GERMAN['reference']).open_case_id}")
    documents = page.locator("#documents")
    for said in ("60% is shown for the name", "40% was declared, but the text has 30%", "encrypted"):
        expect(documents).to_contain_text(said)
    with page.expect_download() as download:
        documents.get_by_role("link", name=MARKUP).click()
    assert download.value.path().read_bytes() == listing["buffer"]

    documents.locator("summary", has_text="Verify the declared people").click()
    expect(documents.locator("p:has-text('You also vouch') + ul")).to_have_text("locked.pdf")
    page.get_by_label("What you checked").fill("Read the notary's list.")
    press(page, "Verify and check again")
    expect(page.locator("main")).to_contain_text("The document does not bear the declaration out")
    page.get_by_label("why it stands all the same").fill("The 30% is a slip, which the notary has put right.")
    press(page, "Verify and check again")
    expect(page.locator("#standing-title")).to_have_text("A later check was clear", timeout=60_000)


def test_a_file_too_large_for_lambda_goes_straight_to_storage(page, tmp_path, monkeypatch):
    """A server on another loopback origin stands in for the bucket. Nobody signs in."""
    bucket_urls = []

    @Request.application
    def as_bucket(request):
        headers = {"Content-Type": request.content_type}
        reply = stack.api.post(bucket_urls[-1], content=request.get_data(), headers=headers)
        return Response(status=reply.status_code, headers={"Access-Control-Allow-Origin": stack.address})

    def upload_to_stand_in(customer_id, real=attachments.new_upload):
        upload = real(customer_id)
        bucket_urls.append(upload.url)
        return upload.model_copy(update={"url": bucket})

    provider = ScriptedProvider()
    with (
        serving(provider.server),
        serving(make_server("127.0.0.1", 0, as_bucket)) as bucket,
        host(tmp_path, provider.issuer) as stack,
    ):
        monkeypatch.setattr(attachments, "new_upload", upload_to_stand_in)
        monkeypatch.setattr(origins, "bucket_origin", lambda: bucket)
        customer_id = stack.run({"name": "Acme GmbH", "country": "DE"}).customer_id
        page.goto(stack.client.post(path("customers", customer_id, "link"))["url"])
        page.set_input_files("#file", file("scan.png", PNG.ljust(7_000_000)))
        press(page, "Check the answer")
        press(page, "Send the answer")
        expect(page.locator("h1")).to_have_text("Thank you", timeout=60_000)
        assert stack.workflow.wait()
        assert [document.size for document in stack.client.customer(customer_id).documents] == [7_000_000]
        assert len(bucket_urls) == 1


def test_pages_may_upload_to_the_origin_that_aws_signs_for(stack, monkeypatch):
    monkeypatch.setenv("KYB_BODIES_BUCKET", "kyb-bodiesbucket-1a2b")
    assert attachments.new_upload("c-1").url == f"{attachments.bucket_origin()}/"
