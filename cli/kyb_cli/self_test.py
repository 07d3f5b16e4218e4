"""Runs the self-test on the local lists, and writes its report."""

import io
from pathlib import Path

from rich.console import Console

from kyb.domain.errors import BadInput, KybError
from kyb.screening.self_test import AS_LISTED, SelfTest, self_test
from kyb_cli.output import console, error_console, plain, print_json
from kyb_cli.screening import local_lists
from kyb_cli.views.self_test import self_test_view

MISSES_ON_SCREEN = 20


def run_self_test(out: Path | None, *, as_json: bool) -> None:
    test = self_test(*local_lists())
    if not test.tried:
        raise KybError(
            "Nothing was tested: there is no list yet. Run `kyb lists update` or `kyb lists import`."
        )
    if out:
        try:
            out.write_text(_report(test, out.suffix.lower()), encoding="utf-8")
        except OSError as error:
            raise BadInput(f"Cannot write {out}: {error.strerror}.") from None
        error_console.print(plain(f"Wrote {out}."))
    if as_json:
        print_json(test)
    else:
        console.print(self_test_view(test, MISSES_ON_SCREEN))
    faults = [f"The list {used.list} is {used.status}." for used in test.lists if used.status != "current"]
    if unfound := sum(miss.variation == AS_LISTED for miss in test.misses):
        faults.append(f"Names that were not found even as they are listed: {unfound}.")
    if faults:
        raise KybError(f"The self-test failed. {' '.join(faults)}")


def _report(test: SelfTest, suffix: str) -> str:
    if suffix == ".json":
        return test.model_dump_json(indent=2)
    page = Console(file=io.StringIO(), record=True, width=150)
    page.print(self_test_view(test))
    return page.export_html() if suffix in (".html", ".htm") else page.export_text()
