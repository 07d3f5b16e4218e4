"""The template's rules, queues, schedules and timeouts take effect locally."""

import copy
import json
import threading
import time
from dataclasses import replace

import boto3
import pytest

from kyb.storage import aws as clients
from kyb_local import stack as local
from kyb_local.template import load_template
from tests.support.acme import REQUEST
from tests.support.stack import Stack


@pytest.fixture
def resources(monkeypatch):
    """The resources of a copy of the template, which the next stack runs."""
    template = load_template()
    own = replace(template, document=copy.deepcopy(template.document))
    monkeypatch.setattr(local, "load_template", lambda: own)
    return own.document["Resources"]


def request_onboarding(detail, bus="EventBus"):
    entry = {"Source": "crm", "DetailType": "Onboarding Requested", "Detail": json.dumps(detail)}
    clients.events().put_events(Entries=[entry | {"EventBusName": bus}])


def invocations(stack):
    names = []

    def note(call, proceed):
        if call.service == "lambda":
            names.append(call.operation)
        return proceed()

    stack.around = note
    return names


def finished(stack):
    return [event["detail"] for event in stack.emitted if event["detail-type"] == "Run Finished"]


def test_a_request_goes_from_the_bus_through_the_queue_to_run_finished(stack):
    request_onboarding(REQUEST | {"reference": "c-1"})
    request_onboarding(REQUEST | {"reference": "on another bus"}, bus="default")
    stack.poller.drain(60)
    assert stack.workflow.wait(60)
    assert [(run["reference"], run["status"]) for run in finished(stack)] == [("c-1", "completed")]
    assert stack.queues.bodies("IntakeQueue") == stack.queues.bodies("IntakeDeadLetters") == []


def test_a_bad_request_is_tried_five_times_and_reaches_the_dead_letters(stack):
    stack.workflow.retry_scale = 0
    invoked = invocations(stack)
    request_onboarding({"name": "No Country Ltd"})
    stack.poller.drain(60)
    [dead] = stack.queues.bodies("IntakeDeadLetters")
    assert (json.loads(dead)["detail"], invoked) == ({"name": "No Country Ltd"}, ["intake"] * 5)
    assert not list(stack.client.runs())


def test_a_schedule_fires_once_a_period_across_processes_and_only_when_time_is_kept(tmp_path):
    def sweeps_after(wait_s):
        with Stack(tmp_path) as stack:
            invoked = invocations(stack)
            for thread in stack.clock.tick(began + wait_s):
                thread.join()
        return invoked.count("close")

    began = time.time()
    assert [sweeps_after(wait_s) for wait_s in (0, 400, 600, 701)] == [0, 1, 0, 1]


def test_an_event_that_a_function_cannot_handle_reaches_its_dead_letters(stack):
    stack.around = lambda call, proceed: 1 / 0 if call.operation == "refresh_lists" else proceed()
    stack.bus.fire("RefreshListsFunctionRefresh", {})
    assert stack.queues.bodies("UpkeepDeadLetters") == ["{}"]


def test_a_function_that_overruns_fails_and_can_write_nothing_more(resources, tmp_path):
    resources["IntakeFunction"]["Properties"]["Timeout"] = 1
    released, writes = threading.Event(), []

    def hang(call, proceed):
        if call.caller == "intake":
            writes.append(threading.current_thread())
            released.wait()
        return proceed()

    with Stack(tmp_path) as stack:
        stack.around = hang
        with pytest.raises(Exception, match="intake timed out") as raised:
            stack.put_event(REQUEST)
        released.set()
        for thread in writes:
            thread.join()
    assert (type(raised.value).__name__, len(writes)) == ("Sandbox.Timedout", 1)


def test_further_resources_need_no_code_and_a_false_condition_leaves_one_out(resources, tmp_path):
    resources["OtherBucket"] = {"Type": "AWS::S3::Bucket"}
    resources["AbsentBucket"] = {"Type": "AWS::S3::Bucket", "Condition": "HasAlarmEmail"}
    resources["OtherMachine"] = resources["StateMachine"]
    with Stack(tmp_path) as stack:
        clients.s3().put_object(Bucket="OtherBucket", Key="k", Body=b"kept")
        with pytest.raises(clients.s3().exceptions.NoSuchBucket):
            clients.s3().put_object(Bucket="AbsentBucket", Key="k", Body=b"")
        machine = clients.resource("KYB_STATE_MACHINE_ARN").replace(":StateMachine", ":OtherMachine")
        stack.around = lambda call, proceed: 1 / 0 if call.service == "lambda" else proceed()
        started = clients.step_functions().start_execution(stateMachineArn=machine, input='{"run_id": "r"}')
        assert stack.workflow.wait(60)
    with Stack(tmp_path, parameters={"AlarmEmail": "someone@example.com"}):
        assert clients.s3().get_object(Bucket="OtherBucket", Key="k")["Body"].read() == b"kept"
        clients.s3().put_object(Bucket="AbsentBucket", Key="k", Body=b"")
        described = clients.step_functions().describe_execution(executionArn=started["executionArn"])
    assert (described["stateMachineArn"], described["status"]) == (machine, "FAILED")


def test_a_call_with_no_stand_in_goes_to_moto(aws):
    kms = boto3.client("kms")
    key = kms.create_key(Description="made in moto")["KeyMetadata"]["KeyId"]
    assert kms.describe_key(KeyId=key)["KeyMetadata"]["Description"] == "made in moto"
    with pytest.raises(kms.exceptions.NotFoundException):
        kms.describe_key(KeyId="alias/absent")


def test_one_function_can_invoke_another(aws):
    reply = boto3.client("lambda").invoke(FunctionName="CloseFunction", Payload='{"older_than_s": 0}')
    assert json.load(reply["Payload"]) == {"closed": 0}
