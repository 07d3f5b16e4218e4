"""Runs the `kyb` command in this process."""

import json
import sys
from dataclasses import dataclass

import pytest

from kyb_cli.main import main


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def kyb(capsys, monkeypatch, tmp_path):
    """Each test has its own state folder."""
    monkeypatch.setenv("KYB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kyb", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Finished(stopped.value.code, *capsys.readouterr())

    return run
