"""The link, as a customer's phone and an analyst's browser go through it."""

import httpx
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


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def press(page, label):
    page.get_by_role("button", name=label).click()


def test_a_customer_answers_on_a_phone_and_an_analyst_verifies(browser, page, console, stack):
    page.goto(f"{console}/runs/{stack.run(GERMAN).run_id}")
    page.get_by_role("link", name="Open the case").click()
    page.locator("summary", has_text="Ask the customer").click()
    press(page, "Make the link")
    url = page.input_value("#link")

    with browser.new_context(viewport={"width": 320, "height": 640}, is_mobile=True) as context:
        phone = context.new_page()
        phone.goto(url)
        expect(phone.locator("#wanted")).to_contain_text("Who owns the company")
        assert phone.locator("a").count() == 0
        phone.get_by_label("Full name").fill("Jutta Tannwäldner")
        phone.get_by_label("Share, in per cent").fill("60,0 %")
        phone.get_by_label("Date of birth").fill("1974-03-18")
        listing = file(f"{MARKUP}.pdf", pdf("Tannwaeldner, Jutta 60 %", "Falk Orlemann 30 %"))
        phone.set_input_files("#file", [listing, file("locked.pdf", pdf(locked=True))])
        press(phone, "Add another")
        expect(phone.locator("#documents")).to_contain_text(MARKUP)
        phone.locator("#name-1").fill("Falk Orlemann")
        press(phone, "Send the answer")
        expect(phone.locator("#pct-1-fault")).to_contain_text("Give the share")
        assert phone.evaluate("document.documentElement.scrollWidth") == 320
        assert Axe().run(phone).violations_count == 0
        phone.locator("#pct-1").fill("40")
        press(phone, "Send the answer")
        expect(phone.locator("h1")).to_have_text("Thank you")
        assert phone.goto(url).status == 404

    assert stack.workflow.wait()
    page.goto(f"{console}/cases/{stack.client.customer(GERMAN['reference']).open_case_id}")
    documents = page.locator("#documents")
    for said in ("60% stands beside the name", "40% was declared, but the text has 30%", "encrypted"):
        expect(documents).to_contain_text(said)
    with page.expect_download() as download:
        documents.get_by_role("link", name=MARKUP).click()
    assert download.value.path().read_bytes() == listing["buffer"]

    documents.locator("summary", has_text="Verify the declared people").click()
    page.get_by_label("What you checked").fill("Read the notary's list.")
    press(page, "Verify and check again")
    expect(page.locator("#standing-title")).to_have_text("Clear", timeout=60_000)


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
        press(page, "Send the answer")
        expect(page.locator("h1")).to_have_text("Thank you", timeout=60_000)
        assert stack.workflow.wait()
        assert [document.size for document in stack.client.customer(customer_id).documents] == [7_000_000]
        assert len(bucket_urls) == 1


def test_pages_may_upload_to_the_origin_that_aws_signs_for(stack, monkeypatch):
    monkeypatch.setenv("KYB_BODIES_BUCKET", "kyb-bodiesbucket-1a2b")
    assert attachments.new_upload("c-1").url == f"{attachments.bucket_origin()}/"


def test_the_page_works_without_scripts_and_only_in_its_own_world(open_console, stack):
    with open_console() as address, httpx.Client(base_url=address) as program:
        real = stack.run({"name": "Acme GmbH", "country": "DE"}).customer_id
        url = program.post(f"/v1/customers/{real}/link").json()["url"]
        sent = program.post(url, data={"more": ""}, files={"file": ("scan.png", PNG.ljust(2_000_000))})
        assert (sent.status_code, "scan.png" in sent.text) == (200, True)
        refused = program.post(url, data={"message": "Kept."}, files={"file": ("a.exe", b"MZ\0\0\x90")})
        assert (refused.status_code, "not a PDF" in refused.text, "Kept." in refused.text) == (
            400,
            True,
            True,
        )
        with open_console(demo_names=("Any",)) as demo:
            assert httpx.post(demo + httpx.URL(url).path, data={"message": "Hello."}).status_code == 409
        stack.configure({})
        sent = [program.post(url, data={"message": text}) for text in ("Hello.", "Hello.", "More.")]
        assert [reply.status_code for reply in sent] == [303, 303, 404]
        assert stack.workflow.wait()
