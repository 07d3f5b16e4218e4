"""A batch and an import, from the browser."""

import csv
import io

import httpx
from playwright.sync_api import expect

from tests.console.browsing import audit, press
from tests.console.hosting import sign_in

BOOK = """Reference,Name,Country,Status,Risk rating
a,Orvale GmbH,DE,Active,High
b,Tarn GmbH,DE,<b>Dormant</b>,Low
"""


def choose(page, text, work):
    page.set_input_files("[name=file]", {"name": "book.csv", "mimeType": "text/csv", "buffer": text.encode()})
    page.select_option("[name=work]", work)
    press(page, "Dry run")


def results(page):
    press(page, "Start")
    with page.expect_download() as download:
        press(page, "Download the results")
    return list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))


def test_a_file_is_tried_then_worked_through_and_its_results_downloaded(page, console, stack):
    page.goto(f"{console}/spreadsheet")
    choose(page, "Name,Country,Contact\nOrvale GmbH,DE,Bo Kessimer", "batch")
    expect(page.get_by_role("alert")).to_contain_text("name it with “Copy only”")

    choose(page, BOOK, "import")
    expect(page.get_by_role("status")).to_contain_text("To import: 1.")
    expect(page.locator("#findings")).to_contain_text("Line 3: Status: “<b>Dormant</b>”")
    assert not list(stack.client.runs())
    audit(page)
    assert [(row["Reference"], row["customer_status"]) for row in results(page)] == [
        ("b", ""),
        ("a", "active"),
    ]

    for _ in range(2):
        choose(page, "Name,Country\nLarkmere Bakery Ltd,UK", "batch")
        assert [row["outcome"] for row in results(page)] == ["clear"]
    assert len(list(stack.client.runs())) == 2


def test_hosted_an_analyst_may_check_a_file_and_not_import_it(hosted):
    ann, _ = sign_in(hosted.address, "ann")

    def plan(work):
        return ann.post("/spreadsheet/plan", data={"work": work}, files={"file": ("book.csv", BOOK)})

    assert plan("import").status_code == httpx.codes.FORBIDDEN
    planned = plan("batch").json()
    step = {"began": planned["began"], "conditions": planned["conditions"], "dry_run": False}
    [job] = ann.post("/spreadsheet/steps", json=step | {"jobs": planned["jobs"][:1]}).json()["jobs"]
    hosted.client.wait(job["run_id"])
    assert hosted.client.customer("a").timeline[0].by_name == "ann@firm.example"
