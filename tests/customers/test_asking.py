"""Asking, answering and verifying, through the API of one stack."""

import hashlib
from datetime import timedelta

import pytest

from kyb.api.client import path
from kyb.api.documents import attach_file, send_file
from kyb.customers import link as link_rules
from kyb.domain.customer.attachment import MAX_DOCUMENT_BYTES, Upload
from kyb.domain.errors import BadInput, Conflict, NoSuchRecord, TooOften
from kyb.domain.value import now
from kyb.settings import RateLimit
from kyb_local.demo import Firm, Listed, Person, World
from tests.support.documents import PNG, pdf
from tests.support.people import signed_in
from tests.support.stack import Stack
from tests.support.world import inhabit

FIRM = Firm("TANNWALD UHREN GMBH", "HRB 990001", country="DE", officers=[Person("Jutta Tannwald", "1975-04")])
JUTTA = {"name": "Jutta Tannwald", "roles": ["owner", "director"], "pct": 100, "birth_date": "1975-04-02"}
LISTED = Person("Radomir Velkazhny", "1961-08")
WHY = {"reason": "Because."}
BY_EYE = WHY | {"despite": "It is a photo, which I have read."}


@pytest.fixture
def stack(tmp_path):
    with (
        Stack(tmp_path) as stack,
        inhabit(stack, World([FIRM], listed=[Listed(LISTED)]), KYB_SOURCES="opencorporates,ofac_sdn"),
    ):
        yield stack
    assert not stack.denied


@pytest.fixture
def waiting(stack):
    """A customer for the tests that start no run."""
    return check(stack, "waiting").customer_id


def check(stack, reference, **fields):
    return stack.run({"name": FIRM.name, "country": "DE", "reference": reference, **fields})


def ask(stack, customer, **sent):
    return stack.client.post(path("customers", customer, "link"), **sent)["token"]


def by_link(stack, route, token, **sent):
    return signed_in(stack, "a stranger").post(path("link", route), token=token, **sent)


def attach_by_link(stack, token, name, content):
    upload = Upload.model_validate(by_link(stack, "uploads", token))
    send_file(stack.client, upload, content)
    by_link(stack, "documents", token, upload_id=upload.upload_id, name=name)


def run_after(stack, customer, *route, **sent):
    run_id = stack.client.post(path("customers", customer, *route), **sent)["run_id"]
    assert stack.workflow.wait()
    return stack.client.result(run_id)


def codes(result):
    return {reason.code for reason in result.assessment.reasons if reason.outcome != "clear"}


def test_one_answer_and_one_verification_clear_a_company_until_it_is_withdrawn(stack):
    client = stack.client
    assert check(stack, "loop").assessment.outcome == "request_information"
    token = ask(stack, "loop")
    assert client.customer("loop").open_case.state == "waiting"

    attach_by_link(stack, token, "Liste.pdf", pdf("Tannwald, Jutta    100 %"))
    for _ in range(2):
        by_link(stack, "answer", token, people=[JUTTA])
    assert stack.workflow.wait()
    customer = client.customer("loop")
    assert [run.cause for run in customer.runs.values()] == ["request", "answer"]
    assert (customer.open_case.state, customer.open_case.reasons) == ("open", ("ownership_declared_only",))
    with pytest.raises(NoSuchRecord):
        by_link(stack, "answer", token, people=[JUTTA | {"name": "Someone Else"}])
    [document] = client.get(path("customers", "loop", "documents"))
    assert [(it["name_found"], it["share"]) for it in document["mentions"]] == [(True, "found")]

    verified = run_after(stack, "loop", "verification", document_id=document["document_id"], **WHY)
    assert verified.assessment.outcome == "clear"
    assert {holding.basis for holding in verified.ownership.holdings} == {"verified"}
    assert (client.customer("loop").status, client.customer("loop").open_case) == ("active", None)
    assert check(stack, "loop").assessment.outcome == "clear"

    withdrawn = run_after(stack, "loop", "verification", "withdrawal", **WHY)
    assert codes(withdrawn) == {"ownership_declared_only"}
    assert client.customer("loop").open_case


def test_neither_an_answer_nor_a_verification_hides_a_listed_owner(stack):
    check(stack, "hiding", people=[{"name": LISTED.name, "pct": 100}])
    question = by_link(stack, "question", ask(stack, "hiding"))
    assert not any(word in str(question).lower() for word in ("velkazhny", "sanction", "ofac", "block"))

    answered = run_after(stack, "hiding", "answers", people=[JUTTA])
    assert [hit.party_name for hit in answered.screening.hits if hit.is_open] == [LISTED.name]
    document = attach_file(stack.client, "hiding", "photo.png", PNG)
    verified = run_after(stack, "hiding", "verification", document_id=document.document_id, **BY_EYE)
    assert "sanctions_potential" in codes(verified)
    assert "possibly_blocked_by_ownership" in stack.client.customer("hiding").open_case.reasons


def test_a_link_ends_when_it_is_replaced_is_revoked_or_expires(stack, waiting, monkeypatch):
    def works(token):
        try:
            return by_link(stack, "question", token)["company"] == FIRM.name
        except NoSuchRecord:
            return False

    first, second = ask(stack, waiting), ask(stack, waiting, days=1)
    assert [works(first), works(second), works(second[:-1])] == [False, True, False]
    with monkeypatch.context() as patch:
        patch.setattr(link_rules, "now", lambda: now() + timedelta(days=1))
        assert not works(second)
    stack.client.post(path("customers", waiting, "link", "revocation"), **WHY)
    assert not works(second)
    assert stack.client.customer(waiting).open_case.state == "open"
    stored = b"".join(file.read_bytes() for file in stack.home.glob("kyb.sqlite*"))
    assert waiting.encode() in stored
    assert second.encode() not in stored


def test_a_link_is_limited_in_rate_and_in_files(stack, waiting, monkeypatch):
    monkeypatch.setattr(link_rules, "CALLS", RateLimit(calls=4, window_s=60))
    monkeypatch.setattr(link_rules, "MAX_LINK_DOCUMENTS", 1)
    token = ask(stack, waiting)
    with pytest.raises(BadInput, match="empty"):
        by_link(stack, "answer", token)
    attach_by_link(stack, token, "a.txt", b"One file.")
    with pytest.raises(Conflict, match="the limit is 1"):
        by_link(stack, "uploads", token)
    with pytest.raises(TooOften):
        by_link(stack, "question", token)


def test_a_document_at_the_limit_comes_back_whole_as_an_attachment(stack, waiting):
    content = PNG.ljust(MAX_DOCUMENT_BYTES, b"x")
    document = attach_file(stack.client, waiting, '../"a"; b.html', content)
    assert document.sha256 == hashlib.sha256(content).hexdigest()
    url = stack.client.get(path("customers", waiting, "documents", document.document_id))["url"]
    reply = stack.client.download(url)
    assert reply.content == content
    assert reply.headers["Content-Disposition"] == 'attachment; filename="a-b.html.png"'


def test_an_upload_takes_only_its_own_key_and_size(stack, waiting):
    upload = Upload.model_validate(stack.client.post(path("customers", waiting, "uploads")))
    for fields, size in ((upload.fields | {"key": "runs/other"}, 1), (upload.fields, MAX_DOCUMENT_BYTES + 1)):
        assert stack.api.post(upload.url, data=fields, files={"file": bytes(size)}).status_code == 403
    with pytest.raises(NoSuchRecord, match="no file has arrived"):
        stack.client.post(path("customers", waiting, "documents"), upload_id=upload.upload_id, name="a.txt")


def test_the_same_file_is_one_document_and_verifies_nobody_who_is_not_declared(stack, waiting):
    first, again = (attach_file(stack.client, waiting, name, b"The same.") for name in ("a.txt", "b.txt"))
    assert again == first
    with pytest.raises(Conflict, match="Nobody is declared"):
        run_after(stack, waiting, "verification", document_id=first.document_id, **WHY)
    with pytest.raises(NoSuchRecord, match="no document"):
        run_after(stack, waiting, "verification", document_id="d-1", **WHY)


def test_a_withdrawn_verification_opens_a_case_although_the_declaration_was_once_approved(stack):
    client = stack.client
    # The other tests' customers are the same company, and an open hit on one of them would stop the approval.
    for case in client.cases():
        for reason in client.customer(case.customer_id).unresolved:
            for hit in reason.hits if reason.code == "sanctions_potential" else ():
                client.clear(hit.run_id, hit.hit_id, "Someone else.")
    client.decide(check(stack, "forged", people=[JUTTA]).run_id, "approve", "For the time being.")
    attach_by_link(stack, ask(stack, "forged"), "register.png", PNG)
    [document] = client.customer("forged").documents
    run_after(stack, "forged", "verification", document_id=document.document_id, **BY_EYE)
    run_after(stack, "forged", "verification", "withdrawal", **WHY)
    assert client.customer("forged").open_case.reasons == ("ownership_declared_only",)
