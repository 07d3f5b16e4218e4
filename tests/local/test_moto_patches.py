"""Each test fails once moto no longer needs the patch that it is named for."""

import os
import subprocess
import sys
from pathlib import Path

import moto
import pytest
from moto.dynamodb.models.dynamo_type import DynamoType, Item

from kyb_local.intrinsics import ACCOUNT
from kyb_local.moto_patches import BATCH_TASKS
from kyb_local.transform import NO_ACCOUNT

PARSER = Path(moto.__file__).parent / "stepfunctions" / "parser"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("asl/component/state/exec/state_task/lambda_eval_utils.py", "lambda_client.invoke("),
        ("asl/component/common/retry/retrier_decl.py", "time.sleep("),
        ("asl/utils/json_path.py", "= parse(path)"),
        ("asl/component/common/path/result_path.py", "= parse(self.result_path_src)"),
        (
            "asl/component/state/exec/state_map/iteration/inline_iteration_component.py",
            "else max_concurrency",
        ),
        ("asl/component/program/program.py", "threading.Thread(target=super().eval"),
        ("asl/component/state/exec/execute_state.py", "Thread(target=_exec_and_notify, daemon=True)"),
        ("asl/eval/event/logging.py", "from moto.logs.models import"),
        ("asl/eval/states.py", "copy.deepcopy("),
        ("asl/component/program/program.py", "TMP_THREADS.append("),
    ],
    ids=["docker", "sleep", "paths", "results", "workers", "branches", "states", "logs", "copies", "threads"],
)
def test_the_engine_still_does_what_is_patched_away(file, cause):
    assert cause in (PARSER / file).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("responses.py", "condition_parser.parse()"),
        ("responses.py", "UpdateExpressionParser.make("),
        ("parsing/validators.py", "deepcopy(expression)"),
        ("parsing/validators.py", "{UpdateExpression: self.verify_action_counts}"),
        ("parsing/ast_nodes.py", "isinstance(node, self.nodes_to_be_processed())"),
        ("parsing/ast_nodes.py", "class Node(metaclass=abc.ABCMeta)"),
        ("models/dynamo_type.py", "self.attrs = LimitedSizeDict()"),
    ],
    ids=["conditions", "updates", "copies", "checks", "kinds", "nodes", "sizes"],
)
def test_the_tables_still_repeat_what_is_patched_away(file, cause):
    assert cause in (Path(moto.__file__).parent / "dynamodb" / file).read_text(encoding="utf-8")


def test_items_are_still_kept_for_ever():
    item = Item(DynamoType({"S": "a"}), None, {})
    assert any(kept is item for kept in Item.instances_tracked)


def test_batch_tasks_still_import_ec2():
    program = f"import sys, {BATCH_TASKS}; print('moto.ec2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "True"


def test_a_command_can_still_ask_moto_without_its_mocking():
    program = """
import sys
from kyb_local.late_import import leave_out_mocking
leave_out_mocking()
from kyb_local.calls import Call
from kyb_local.fallback import ask_moto
print(ask_moto(Call(None, "sts", "GetCallerIdentity", {}))["Account"], "responses" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | NO_ACCOUNT, text=True)
    assert printed.split() == [ACCOUNT, "False"]
