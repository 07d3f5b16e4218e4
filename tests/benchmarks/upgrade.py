"""How long the upgrade takes: `python -m tests.benchmarks.upgrade [COPIES]` of the released folder's runs."""

import re
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from kyb.domain.value import digest
from tests.promises.test_upgrade import Deployed, released_home


def multiply(home, copies):
    """Each copy has run ids and references of its own."""
    with closing(sqlite3.connect(home / "kyb.sqlite")) as db, db:
        of_runs = "SELECT item FROM RunsTable WHERE json_extract(item, '$.pk.S') LIKE 'r-%'"
        items = [item for (item,) in db.execute(of_runs)]
        for copy in range(1, copies):
            db.executemany("INSERT INTO RunsTable VALUES (?)", [[renamed(item, copy)] for item in items])


def renamed(item, copy):
    item = re.sub(r"(?<!runs/)r-[0-9a-f]{20}", lambda run: f"r-{digest(run[0], copy)[:20]}", item)
    return item.replace('"demo-', f'"{copy}-')


def main(copies):
    calls = Counter()

    def counted(call, proceed):
        calls[call.service] += 1
        return proceed()

    with tempfile.TemporaryDirectory() as folder:
        home = released_home(Path(folder))
        multiply(home, copies)
        with Deployed(home) as stack:
            runs = len(list(stack.client.runs()))
            stack.around, started = counted, time.process_time()
            while not (reply := stack.invoke("upgrade", {}))["done"]:
                pass
            cpu_s, to_dynamodb = time.process_time() - started, calls["dynamodb"]
            customers = len(list(stack.client.customers(demo="show")))
    print(f"{runs} runs became {customers} customers; {len(reply['unreadable'])} were left out.")
    print(f"A run took {cpu_s / runs * 1000:.0f} ms of CPU and {to_dynamodb / runs:.0f} calls to DynamoDB.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 56)
