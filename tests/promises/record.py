"""Records what a release offers and stores.

With the release checked out, run `python -m tests.promises.record tests/promises/COMMIT`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.promises.book import DAYS, read_book, write_book
from tests.promises.surface import surface
from tests.support.clock import clock_at
from tests.support.stack import Stack

INVENTED_LIST = (
    '90001,"DRAVENKO, Tymur Olehovych","individual","TEST",' + "-0- ," * 7 + '"DOB 12 Apr 1970."\r\n'
)


def record_book(folder, home):
    with clock_at(datetime.now(UTC) - timedelta(days=DAYS, minutes=5)) as clock, Stack(home) as stack:
        write_book(stack, clock)
        _, bundle = stack.client.export_customer("asked", "bundle")
        (folder / "customer-bundle.zip").write_bytes(bundle)
        return {"at": clock.now().isoformat(), **read_book(stack, clock.now().date())}


def record(folder, scratch):
    home = scratch / "home"
    folder.mkdir(exist_ok=True)
    book = record_book(folder, home)

    def kyb(*arguments):
        command = [sys.executable, "-m", "kyb_cli", *map(str, arguments), "--json"]
        environ = os.environ | {"KYB_HOME": str(home), "KYB_SOURCES": "ofac_sdn"}
        return json.loads(subprocess.check_output(command, env=environ))

    (scratch / "sdn.csv").write_text(INVENTED_LIST)
    kyb("lists", "import", "ofac_sdn", scratch / "sdn.csv", "--force")
    demo = {result["request"]["reference"]: result for result in kyb("demo")}
    false_hit = demo["demo-false-hit"]
    kyb("decide", demo["demo-clean"]["run_id"], "approve", "--reason", "All checks passed")
    kyb("decide", demo["demo-dissolved"]["run_id"], "reject", "--reason", "Dissolved")
    kyb("decide", demo["demo-adverse-news"]["run_id"], "escalate", "--reason", "Fined for fraud")
    kyb("choose", demo["demo-namesakes"]["run_id"], "c1")
    kyb("clear", false_hit["run_id"], false_hit["screening"]["hits"][0]["id"], "--reason", "Another person")
    kyb("export", false_hit["run_id"], "--format", "bundle", "--out", folder / "bundle.zip")

    readings = [("runs",)]
    for run in demo["demo-adverse-news"], false_hit:
        readings += [("show", run["run_id"]), ("calls", run["run_id"])]
    printed = {" ".join(arguments): kyb(*arguments) for arguments in readings}
    with zipfile.ZipFile(folder / "state.zip", "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("printed.json", json.dumps(printed))
        archive.writestr("book.json", json.dumps(book))
        for file in sorted(home.rglob("*")):
            if file.is_file():
                archive.write(file, file.relative_to(scratch))
    shutil.copy("template.yaml", folder)
    (folder / "statemachine").mkdir(exist_ok=True)
    shutil.copy("statemachine/research.asl.json", folder / "statemachine")
    (folder / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface(Path.cwd()))))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        record(Path(sys.argv[1]).resolve(), Path(temporary))
