"""Signing in to the hosted console and to `kyb serve`, and everything that must be refused."""

import base64
import hashlib
import os
import re
import subprocess
import sys
import time
from unittest.mock import patch

import httpx
import pytest

from kyb.api.proxy import to_event
from kyb_console import application
from kyb_console.access import PublicBlueprint
from kyb_console.desk import current_desk
from kyb_console.signin import sessions
from kyb_console.signin.settings import load_sign_in
from tests.console.hosting import Hosted, host, sign_in
from tests.console.providers import ScriptedProvider, new_key, serving

ACME = {"name": "Acme Widgets Ltd", "country": "GB"}
SETTINGS = {
    "KYB_OIDC_ISSUER": "https://id.example",
    "KYB_OIDC_CLIENT_ID": "kyb",
    "KYB_OIDC_CLIENT_SECRET": "not-a-real-secret",
}
BY_CLIENT = {"KYB_OIDC_GROUPS_CLAIM": "resource_access.kyb.app.roles"}
BY_DIRECTORY = {"KYB_OIDC_ROLES": "CN=Approver,OU=Viewer,DC=example=approver, Risk, Fraud=analyst"}
BY_EMAIL = {"KYB_OIDC_GROUPS_CLAIM": "email", "KYB_OIDC_ROLES": "ann@firm.example=analyst"}


@pytest.fixture
def provider():
    provider = ScriptedProvider()
    with serving(provider.server):
        yield provider


@pytest.fixture
def scripted(tmp_path, provider):
    with host(tmp_path, provider.issuer) as stack:
        yield stack


def test_an_act_is_recorded_under_the_person_who_signed_in(hosted):
    run_id = hosted.run(ACME).run_id
    ann, landed = sign_in(hosted.address, "ann", f"/runs/{run_id}")
    assert (landed.url.path, "ann@firm.example" in landed.text) == (f"/runs/{run_id}", True)

    made = ann.post(f"/v1/runs/{run_id}/decisions", json={"decision": "escalate", "reason": "Unsure."}).json()
    assert (made["by"], made["by_name"]) == (f"oidc:{hosted.issuer}#ann", "ann@firm.example")
    dossier = ann.post(f"/runs/{run_id}/exports", data={"format": "html"})
    assert dossier.headers["Content-Disposition"] == f'attachment; filename="{run_id}.html"'


def test_a_viewer_only_reads_and_a_person_in_no_group_gets_nothing(hosted):
    val, queue = sign_in(hosted.address, "val")
    assert (queue.status_code, "New check" in queue.text) == (200, False)
    assert val.post("/v1/runs", json=ACME).status_code == 403
    assert val.post("/new", data=ACME | {"form_key": "1"}).status_code == 403

    guest, refused = sign_in(hosted.address, "guest")
    assert (refused.status_code, "is in no group" in refused.text) == (403, True)
    assert guest.get("/v1/runs").status_code == 401
    assert not list(hosted.client.runs())


def test_a_copy_of_the_cookie_dies_at_sign_out(hosted):
    ann, _ = sign_in(hosted.address, "ann")
    copied = httpx.Client(base_url=hosted.address, cookies=dict(ann.cookies))
    assert [copied.get("/v1/runs").status_code for _ in range(2)] == [200, 200]
    assert "sign out of your sign-in provider too" in ann.post("/sign-out").text
    assert [copied.get("/v1/runs").status_code for _ in range(2)] == [401, 401]
    assert "prompt=login" in ann.get("/sign-in", follow_redirects=False).headers["Location"]


def test_no_route_answers_a_stranger(scripted):
    app = application.make_application(application.Desk(scripted.client), "key")
    public = {name for name, blueprint in app.blueprints.items() if isinstance(blueprint, PublicBlueprint)}
    stranger = httpx.Client(base_url=scripted.address, headers={"Origin": scripted.address})
    for rule in app.url_map.iter_rules():
        if rule.endpoint != "static" and rule.endpoint.partition(".")[0] not in public:
            for method in rule.methods - {"HEAD"}:
                reply = stranger.request(method, re.sub("<.+?>", "1", rule.rule))
                sent_to = reply.headers.get("Location", "")
                assert reply.status_code == 401 or sent_to.startswith(f"{scripted.address}/sign-in?"), rule


def test_a_public_page_has_no_role_whoever_opens_it(tmp_path, provider, monkeypatch):
    public = PublicBlueprint("public", __name__)
    public.get("/hello")(lambda: str(current_desk().client.exchange("GET", "/v1/runs").status_code))
    monkeypatch.setattr(application, "BLUEPRINTS", (*application.BLUEPRINTS, public))
    with host(tmp_path, provider.issuer) as stack:
        ann, _ = sign_in(stack.address, "ann")
        assert [client.get(f"{stack.address}/hello").text for client in (httpx, ann)] == ["403", "403"]


def test_a_token_that_is_not_for_us_now_is_refused(scripted, provider):
    hour_ago = int(time.time()) - 3600
    faults = {
        "forged": ("key", new_key()),
        "expired": ("claims", {"iat": hour_ago - 600, "exp": hour_ago}),
        "for another client": ("claims", {"aud": "other"}),
        "for another client, naming ours": ("claims", {"aud": "other", "azp": "kyb"}),
        "from another issuer": ("claims", {"iss": "https://other.example"}),
        "for another sign-in": ("claims", {"nonce": "other"}),
        "about nobody": ("claims", {"sub": ""}),
        "unsigned": ("reply", {"id_token": "eyJhbGciOiJub25lIn0.e30."}),
        "garbled": ("reply", {"id_token": "?"}),
        "absent": ("reply", {"userinfo": {"iss": provider.issuer, "sub": "ann", "groups": "kyb-approver"}}),
    }
    for fault, change in faults.items():
        with patch.object(provider, *change):
            client, refused = sign_in(scripted.address, "ann")
        assert (refused.status_code, client.get("/v1/runs").status_code) == (401, 401), fault
    assert sign_in(scripted.address, "ann")[1].status_code == 200


def test_groups_may_come_from_userinfo_and_sign_out_hands_the_token_back(scripted, provider):
    provider.claims = {"groups": None, "email": "boss@firm.example", "email_verified": False}
    provider.userinfo = {"sub": "somebody else", "groups": ["kyb-analyst"]}
    assert sign_in(scripted.address, "ann")[1].status_code == 401

    provider.userinfo["sub"] = "ann"
    ann, landed = sign_in(scripted.address, "ann")
    assert (landed.status_code, "boss@firm.example" in landed.text) == (200, False)
    assert f"id_token_hint={provider.id_token}" in ann.post("/sign-out").text


@pytest.mark.parametrize(
    ("claims", "shown", "logged"),
    [
        ({"groups": ["staff"]}, "these groups: staff", "none of the 1 groups"),
        ({"groups": None, "_claim_names": {"groups": "src1"}}, "use app roles", "too many"),
    ],
)
def test_a_refusal_gives_its_cause_and_logs_no_name(scripted, provider, caplog, claims, shown, logged):
    provider.claims = claims | {"email": "ann@firm.example"}
    _, refused = sign_in(scripted.address, "ann")
    assert (refused.status_code, shown in refused.text) == (403, True)
    assert (logged in caplog.text, "firm.example" in caplog.text) == (True, False)


def test_the_code_is_bound_to_the_browser_that_asked(scripted, provider):
    _, landed = sign_in(scripted.address, "ann")
    challenge = base64.urlsafe_b64encode(hashlib.sha256(provider.redeemed["code_verifier"].encode()).digest())
    assert challenge.rstrip(b"=").decode() == provider.asked["code_challenge"]
    assert httpx.get(landed.history[-1].url).status_code == 401


def test_tabs_that_sign_in_together_each_get_their_own_page(scripted, provider):
    pages = ["/customers", "/sources"]
    begun = [httpx.get(f"{scripted.address}/sign-in", params={"next": page}) for page in pages]
    browser, sessions_seen = httpx.Client(base_url=scripted.address, follow_redirects=True), set()
    for tab in begun:
        browser.cookies.update(tab.cookies)
    for tab, page in zip(begun, pages, strict=True):
        landed = browser.get(tab.headers["Location"])
        assert (landed.status_code, landed.url.path) == (200, page)
        sessions_seen.add(landed.request.headers["Cookie"].rpartition("; ")[2])
    assert len(browser.cookies) == 1
    first_tab = httpx.get(f"{scripted.address}/v1/runs", headers={"Cookie": min(sessions_seen)})
    assert first_tab.status_code == 200


def test_a_change_must_name_the_consoles_own_origin(scripted):
    ann, _ = sign_in(scripted.address, "ann")
    for origin in ("https://stranger.example", "null", scripted.address.replace("http:", "https:")):
        assert ann.post("/v1/runs", json=ACME, headers={"Origin": origin}).status_code == 403
    del ann.headers["Origin"]
    assert [ann.post(path, json=ACME).status_code for path in ("/v1/runs", "/new", "/sign-out")] == [403] * 3
    assert ann.get("/v1/runs").json()["runs"] == []


def test_only_a_page_of_the_console_is_returned_to(scripted):
    elsewhere = [
        "https://stranger.example/",
        "//stranger.example",
        "/\\stranger.example",
        "/\t/stranger.example",
    ]
    for wanted, expected in [
        *((address, "/") for address in elsewhere),
        ("/sources?a=%20b", "/sources?a=%20b"),
    ]:
        with httpx.Client(base_url=scripted.address) as client:
            reply = client.get(
                "/sign-in", params={"next": wanted}, headers={"X-Forwarded-Host": "other.example"}
            )
            for _ in range(2):
                assert reply.next_request.url.host == "127.0.0.1"
                reply = client.send(reply.next_request)
        assert reply.headers["Location"] == expected


def test_an_expired_sign_in_keeps_what_was_typed(scripted):
    with patch.object(sessions, "LIFE_S", 3):
        ann, _ = sign_in(scripted.address, "ann")
    with patch("kyb.storage.sessions.time") as clock:
        clock.time.return_value = time.time() + 4
        refused = ann.post("/new", data=ACME)
        assert (refused.status_code, ACME["name"] in refused.text) == (401, True)
        assert ann.get("/", headers={"Sec-Fetch-Mode": "cors"}).status_code == 401


def test_a_missing_secret_and_a_silent_provider_are_explained(scripted, provider):
    scripted.client_secret = ""
    assert "kyb keys set oidc" in httpx.get(scripted.address).text
    scripted.client_secret = "not-a-real-secret"
    provider.server.shutdown()
    provider.server.server_close()
    reply = httpx.get(f"{scripted.address}/sign-in")
    assert (reply.status_code, "provider did not answer" in reply.text) == (502, True)


def test_with_the_stacks_own_pool_the_cookie_is_secure_and_sign_out_goes_on_to_cognito(tmp_path):
    with patch.object(Hosted, "own_address", "https://kyb.example"), host(tmp_path, "") as stack:
        request = httpx.Request(
            "POST", "https://kyb.example/sign-out", headers={"Origin": "https://kyb.example"}
        )
        reply = stack.invoke("console", to_event(request, {}))
    assert re.fullmatch(r"__Host-kyb=\S+; Secure; HttpOnly; Path=/; SameSite=Lax", reply["cookies"][0])
    assert (
        "amazoncognito.com/logout?client_id=UserPoolClient&amp;logout_uri=https://kyb.example/"
        in reply["body"]
    )


def test_kyb_serve_signs_people_in_when_it_has_an_issuer(issuer, tmp_path):
    command = [sys.executable, "-m", "kyb_cli", "serve", "--port", "0"]
    environ = dict(os.environ) | SETTINGS | {"KYB_OIDC_ISSUER": issuer, "KYB_HOME": str(tmp_path)}
    with subprocess.Popen(command, env=environ, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"(http://\S+)/", server.stdout.readline())[1]
            assert httpx.get(f"{address}/v1/runs").status_code == 401
            assert sign_in(address, "val")[0].post("/v1/runs", json=ACME).status_code == 403
            assert sign_in(address, "ann")[0].post("/v1/runs", json=ACME).status_code == 202
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("KYB_OIDC_ISSUER", "", "KYB_OIDC_ISSUER: is needed"),
        ("KYB_OIDC_CLIENT_SECRET", " ", "KYB_OIDC_CLIENT_SECRET: is needed"),
        ("KYB_OIDC_ISSUER", "http://id.example", "must be an https://"),
        ("KYB_CONSOLE_URL", "https://kyb.example/console", "must have no path"),
        ("KYB_OIDC_ROLES", "staff=admin", "GROUP=ROLE"),
        ("KYB_OIDC_ROLES", "staff=admin,aml=analyst", "GROUP=ROLE"),
        ("KYB_OIDC_ROLES", "CN=AML,DC=example", "GROUP=ROLE"),
    ],
)
def test_a_bad_setting_opens_no_console(kyb, monkeypatch, name, value, said):
    for setting in (SETTINGS | {name: value}).items():
        monkeypatch.setenv(*setting)
    finished = kyb("serve", "--port", "0")
    assert (finished.code, said in finished.err, "not-a-real" in finished.err) == (2, True, False)


@pytest.mark.parametrize(
    ("settings", "claims", "roles"),
    [
        ({}, {"cognito:groups": ["kyb-approver", "kyb-viewer"]}, ("viewer", "approver")),
        ({}, {"groups": "not-kyb-approver", "roles": ["kyb-approver"]}, ()),
        ({}, {"groups": [{"kyb-approver": True}]}, ()),
        ({"KYB_OIDC_GROUPS_CLAIM": "roles"}, {"groups": "kyb-viewer", "roles": "kyb-analyst"}, ("analyst",)),
        (
            {"KYB_OIDC_ROLES": "cn=AML Team = Analyst,"},
            {"groups": ["cn=AML Team", "kyb-viewer"]},
            ("analyst",),
        ),
        ({}, {"groups": ["/kyb-analyst", "/alumni/kyb-approver"]}, ("analyst",)),
        (BY_CLIENT, {"resource_access": {"kyb.app": {"roles": ["kyb-analyst"]}}}, ("analyst",)),
        (BY_CLIENT, {"resource_access": {"kyb": {"roles": ["kyb-analyst"]}}}, ()),
        (
            {"KYB_OIDC_GROUPS_CLAIM": "https://a.example/g"},
            {"https://a.example/g": "kyb-viewer"},
            ("viewer",),
        ),
        (BY_DIRECTORY, {"groups": ["CN=Approver,OU=Viewer,DC=example"]}, ("approver",)),
        (BY_DIRECTORY, {"groups": ["Risk, Fraud", "CN", "OU", "DC=example"]}, ("analyst",)),
        (BY_EMAIL, {"email": "ann@firm.example", "email_verified": True}, ("analyst",)),
        (BY_EMAIL, {"email": "ann@firm.example", "email_verified": False}, ()),
        (BY_EMAIL, {"email": "ann@firm.example", "email_verified": "false"}, ()),
    ],
)
def test_groups_become_roles(settings, claims, roles):
    assert load_sign_in(SETTINGS | settings, "https://kyb.example").roles_in(claims) == roles
