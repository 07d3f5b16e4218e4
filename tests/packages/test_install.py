"""`kyb demo` from a wheel and from a git URL, outside the checkout: `make test-install`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# `uv run` names itself here.
UV = os.environ.get("UV", "uv")
# Taken before the tests' isolation removes the proxy settings that an installer may need.
MACHINE = dict(os.environ)


def uv(*arguments, folder):
    subprocess.run([UV, "--quiet", *arguments], cwd=folder, env=MACHINE, check=True)


def wheel(folder):
    uv("build", "--wheel", "--out-dir", folder, ROOT, folder=folder)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("package", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_the_demo_runs_from_an_installed_package(package, tmp_path):
    environment = tmp_path / "environment"
    uv("venv", "--python", sys.executable, environment, folder=tmp_path)
    uv("pip", "install", "--python", environment, package(tmp_path), folder=tmp_path)

    def kyb(*arguments):
        return subprocess.check_output([environment / "bin" / "kyb", *arguments], cwd=tmp_path)

    results = json.loads(kyb("demo", "--json"))
    assert {it["assessment"]["outcome"] for it in results} == {"clear", "request_information", "review"}
    assert "failed" not in {it["status"] for it in results}
    assert b"Wrote" in kyb("export", results[0]["run_id"], "--format", "html")
