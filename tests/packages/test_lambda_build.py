"""What `sam build` made, run as Lambda would run it: `make test-build`."""

from kyb_local.demo import DEMO_REQUESTS, DEMO_WORLD, serve
from tests.packages.runtime import BUILD, LIBRARIES, ROOT, BuiltStack
from tests.support.model import answer, calls, serve_model
from tests.support.results import codes


def test_the_build_is_small_and_has_its_bytecode():
    megabytes = sum(file.stat().st_size for file in BUILD.rglob("*") if file.is_file()) / 1e6
    print(f"The layer and the functions take {megabytes:.0f} MB.")
    assert megabytes < 120
    uncompiled = [
        file
        for file in LIBRARIES.rglob("*.py")
        if not (file.parent / "__pycache__" / f"{file.stem}.cpython-313.pyc").exists()
    ]
    assert not uncompiled


def test_every_built_function_does_its_work_and_logs_no_person(tmp_path):
    script = [calls(("web_search", {"query": "news"})), answer()]
    with (
        serve(DEMO_WORLD) as providers,
        serve_model(script) as model,
        (tmp_path / "log").open("w") as log,
        BuiltStack(tmp_path, providers.environment | model.environment, log) as stack,
    ):
        assert stack.invoke("refresh_lists", {}) == {"failed": []}
        results = {request["reference"]: stack.run(request) for request in DEMO_REQUESTS}
        blocked = results["demo-blocked-by-owners"]
        assert all(stack.client.export(blocked.run_id, it)[1] for it in ("html", "bods", "bundle"))
        # Each country's check digits are a module that is imported by name.
        assert stack.put_event({"name": "Brumelle", "country": "FR", "number": "999000011"})
        assert not stack.put_event({"name": "Odette Brindlecombe"})

    assert results["demo-clean"].assessment.outcome == "clear"
    assert "blocked_by_ownership" in codes(blocked)
    assert codes(results["demo-adverse-news"]) == {"adverse_finding"}
    assert (list(stack.failures), stack.denied) == ([], set())
    assert set(stack.sandboxes) == {folder.parent.name for folder in ROOT.glob("functions/*/app.py")}
    logged = (tmp_path / "log").read_text().lower()
    assert "runsfinished" in logged
    assert not [word for word in ("brindlecombe", "kessimer", "velkazhny", "demo-key") if word in logged]
