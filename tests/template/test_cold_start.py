"""What a function leaves alone until it needs it. The times are in `tests/benchmarks/start_up.py`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pydantic import create_model
from pydantic_core import to_json

from kyb.api.routes import all_areas, areas_near
from kyb.domain.value import Value

FUNCTIONS = Path(__file__).parents[2] / "functions"
# In two processes, for speed: in each, a group is imported on top of those before it.
ASKING_NO_PROVIDER = {
    "upgrade brief close": ["kyb.sources.routing", "aws_lambda_powertools"],
    "trace intake": ["rapidfuzz", "aws_lambda_powertools", "kyb.domain.customer.sent"],
    "conclude retention": ["rapidfuzz", "kyb.research.tools", "kyb.customers.acts"],
    "screen monitor documents": ["httpx", "kyb.screening.background", "kyb.domain.customer.any_entry"],
}
THE_OTHERS = {
    "webhook": ["kyb.domain.run.request"],
    "check lookup": ["rapidfuzz", "kyb.domain.customer.investigation", "kyb.domain.customer.review"],
    "api tool_call model_turn": ["kyb.domain.customer.state", "kyb.screening", "kyb.documents"],
    "identify match probe refresh_lists": ["kyb.domain.customer.any_entry", "kyb.storage.ledger"],
}
NEVER_AT_START = [
    "boto3",
    "openai",
    "jinja2",
    "openpyxl",
    "aws_lambda_powertools.utilities.parser",
    "stdnum",
    "kyb.api.routes.runs",
    "kyb.domain.customer.migration",
    "kyb.screening.publishers.ofac",
]
PROGRAM = """
import json, runpy, sys
from kyb.domain.value import LazyModel

def built(model):
    if model.__pydantic_complete__:
        yield model.__name__
    for subclass in model.__subclasses__():
        yield from built(subclass)

imported = {}
for group in sys.argv[1:]:
    for name in group.split():
        runpy.run_path(f"{name}/app.py")
    imported[group] = list(sys.modules)
print(json.dumps([imported, list(built(LazyModel))]))
"""


@pytest.mark.parametrize("left_alone", [ASKING_NO_PROVIDER, THE_OTHERS])
def test_functions_import_and_build_only_what_they_need(left_alone):
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM, *left_alone], cwd=FUNCTIONS)
    imported, built = json.loads(printed)
    needless = {
        group: {*modules, *NEVER_AT_START} & set(imported[group]) for group, modules in left_alone.items()
    }
    assert needless == {group: set() for group in left_alone}
    assert not {"Request", "Result", "Customer", "Policy"} & set(built)


def test_every_route_is_found_from_its_path():
    routes = [(area, path) for area in all_areas() for _, path in area.answers]
    assert [path for area, path in routes if area not in areas_near(path)] == []


def test_a_part_of_a_parsed_value_can_be_written_by_itself():
    class Part(Value):
        size: int

    class Whole(Value):
        part: Part

    assert to_json(Whole.model_validate({"part": {"size": 1}}).part) == b'{"size":1}'


def test_threads_can_first_use_a_model_at_once():
    def first_uses():
        part = create_model("Part", __base__=Value, **{f"field_{n}": (int, n) for n in range(10)})
        whole = create_model("Whole", __base__=Value, part=part)
        uses = [lambda: whole(part={}).part.model_dump(), lambda: part().model_dump()] * 4
        return list(pool.map(lambda use: use(), uses))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            dumps = [dump for _ in range(30) for dump in first_uses()]
    finally:
        sys.setswitchinterval(interval)
    assert dumps == [{f"field_{n}": n for n in range(10)}] * 240
