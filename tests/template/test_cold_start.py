"""What a function leaves alone until it needs it. The times are in `tests/benchmarks/start_up.py`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic import create_model
from pydantic_core import to_json

from kyb.api.routes import all_areas, areas_near
from kyb.domain.value import Value

FUNCTIONS = Path(__file__).parents[2] / "functions"
# In one process, for speed: each group is imported on top of those before it.
LEFT_ALONE = {
    "upgrade webhook": ["kyb.domain.run.request"],
    "brief close": ["kyb.sources.routing"],
    "check lookup trace": ["rapidfuzz", "kyb.domain.customer.review"],
    "api tool_call model_turn": ["kyb.domain.customer.state", "kyb.screening", "kyb.documents"],
    "identify intake": ["kyb.domain.customer.any_entry", "kyb.storage.ledger"],
    "conclude": ["kyb.screening.matching.search"],
    "screen match probe refresh_lists monitor retention documents": [
        "openai",
        "jinja2",
        "openpyxl",
        "aws_lambda_powertools.utilities.parser",
        "kyb.api.routes.runs",
    ],
}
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


def test_functions_import_and_build_only_what_they_need():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM, *LEFT_ALONE], cwd=FUNCTIONS)
    imported, built = json.loads(printed)
    needless = {group: set(modules) & set(imported[group]) for group, modules in LEFT_ALONE.items()}
    assert needless == {group: set() for group in LEFT_ALONE}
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
