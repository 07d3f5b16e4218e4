"""What `sam build` made, run as Lambda would run it: `make test-build`."""

import httpx

from kyb.api.documents import attach_file
from kyb.api.proxy import to_event
from kyb.storage import aws
from kyb_cli.monitoring import follow_pass
from kyb_local.demo import DEMO_REQUESTS, DEMO_WORLD, serve
from tests.console.providers import ScriptedProvider, serving
from tests.packages.runtime import BUILD, LIBRARIES, ROOT, BuiltStack
from tests.support.documents import as_docx, as_pdf, as_xlsx
from tests.support.model import answer, calls, serve_model
from tests.support.receiver import verified
from tests.support.results import codes


def size_mb(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def test_the_build_is_small_and_has_its_bytecode():
    megabytes = size_mb(BUILD) - size_mb(BUILD / "ConsoleFunction") - size_mb(BUILD / "DocumentsFunction")
    print(f"The layer and the functions but the console and the reader take {megabytes:.0f} MB.")
    assert megabytes < 120
    uncompiled = [
        file
        for file in LIBRARIES.rglob("*.py")
        if not (file.parent / "__pycache__" / f"{file.stem}.cpython-313.pyc").exists()
    ]
    assert not uncompiled


def test_the_built_console_fits_and_sends_a_stranger_to_sign_in(tmp_path):
    megabytes = size_mb(BUILD / "ConsoleFunction") + size_mb(BUILD / "CoreLayer")
    print(f"The console and the layer take {megabytes:.0f} MB.")
    assert megabytes < 200
    provider = ScriptedProvider()
    parameters = {
        "Console": "on",
        "ConsoleAddress": "https://kyb.example",
        "OidcIssuer": provider.issuer,
        "OidcClientId": "kyb",
    }
    with (
        serving(provider.server),
        (tmp_path / "log").open("w") as log,
        BuiltStack(tmp_path, {"KYB_OIDC_CLIENT_SECRET": "secret"}, log, parameters) as stack,
    ):
        aws.secrets_manager().create_secret(Name="SessionSecret", SecretString="key")
        sign_in, signed_out, script = (
            stack.invoke("console", to_event(httpx.Request("GET", f"https://kyb.example{path}"), {}))
            for path in ("/sign-in", "/signed-out", "/static/console.js")
        )
    assert sign_in["headers"]["location"].startswith(f"{provider.issuer}/authorize")
    assert sign_in["cookies"][0].startswith("__Host-kyb")
    assert (signed_out["statusCode"], script["statusCode"], stack.denied) == (200, 200, set())


def test_every_built_function_does_its_work_and_logs_no_person(tmp_path, receiver):
    script = [calls(("web_search", {"query": "news"})), answer()]
    with (
        serve(DEMO_WORLD) as providers,
        serve_model(script) as model,
        (tmp_path / "log").open("w") as log,
        BuiltStack(tmp_path, providers.environment | model.environment | receiver.environment, log) as stack,
    ):
        assert stack.invoke("refresh_lists", {}) == {"failed": []}
        assert stack.invoke("probe", {"sources": ["tavily"]})["tavily"]["ok"]
        results = {request["reference"]: stack.run(request) for request in DEMO_REQUESTS}
        blocked = results["demo-blocked-by-owners"]
        assert all(stack.client.export(blocked.run_id, it)[1] for it in ("html", "bods", "bundle"))
        holders = "Shareholder | Percent\nOdette Brindlecombe | 100%"
        for name, write in {"a.pdf": as_pdf, "a.docx": as_docx, "a.xlsx": as_xlsx}.items():
            assert attach_file(stack.client, "demo-clean", name, write(holders)).screening == "full"
        # Each country's check digits are a module that is imported by name.
        assert stack.put_event({"name": "Brumelle", "country": "FR", "number": "999000011"})
        assert not stack.put_event({"name": "Odette Brindlecombe"})
        assert stack.workflow.wait(60)
        pass_id = stack.client.post("/v1/monitoring/passes")["pass_id"]
        assert follow_pass(stack.client, pass_id).customers == len(DEMO_REQUESTS) + 1
        assert not any(stack.invoke("retention", {}).values())
        assert stack.workflow.wait(60)

    assert results["demo-clean"].assessment.outcome == "clear"
    assert "blocked_by_ownership" in codes(blocked)
    assert codes(results["demo-adverse-news"]) == {"adverse_finding"}
    assert verified(receiver)
    assert (list(stack.failures), stack.denied) == ([], set())
    assert set(stack.sandboxes) == {folder.parent.name for folder in ROOT.glob("functions/*/app.py")}
    logged = (tmp_path / "log").read_text().lower()
    assert "runsfinished" in logged
    assert not [word for word in ("brindlecombe", "kessimer", "velkazhny", "demo-key") if word in logged]
