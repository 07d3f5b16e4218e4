"""A stack that the real `sam deploy` makes on MiniStack, an emulator of AWS, with IAM enforced."""

import os
import shlex
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import boto3
import httpx
import yaml

from kyb_cli.deployed import Resources

ROOT = Path(__file__).parents[2]
STACK = "kyb"
ENDPOINT = "http://127.0.0.1:4566"
CALLER = {
    "AWS_ENDPOINT_URL": ENDPOINT,
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "eu-west-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}
SETTINGS = {
    "AUTH": "true",
    "BIND_HOST": "127.0.0.1",
    "GATEWAY_PORT": "4566",
    "IOT_MTLS_ENABLED": "0",
    "LAMBDA_EXECUTOR": "local",
    "MINISTACK_REGION": CALLER["AWS_DEFAULT_REGION"],
    "SFTP_ENABLED": "0",
}


def eventually(found, patience_s=300):
    """The first true value of `found()`."""
    deadline = time.monotonic() + patience_s
    while not (value := found()):
        assert time.monotonic() < deadline, f"It did not happen within {patience_s} s."
        time.sleep(2)
    return value


@contextmanager
def running(log):
    """Its files, which take gigabytes, are deleted when it stops."""
    interfaces = [name for _, name in socket.if_nameindex()]
    assert interfaces == ["lo"], "Use `make test-deploy`, which gives it a network with only loopback."
    with tempfile.TemporaryDirectory(prefix="kyb-emulator-") as folder:
        places = {"TMPDIR": folder, "STATE_DIR": f"{folder}/state", "S3_DATA_DIR": f"{folder}/s3"}
        process = subprocess.Popen(
            [ROOT / ".tools/emulator/bin/ministack"],
            env=CALLER | SETTINGS | places,
            cwd=folder,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            eventually(_is_ready)
            yield
        finally:
            # The group holds each function's process too.
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _is_ready():
    with suppress(httpx.TransportError):
        return httpx.get(f"{ENDPOINT}/_ministack/health").is_success
    return False


def deploy(checkout, parameters):
    """Creates the stack from what `sam build` made in that checkout, or updates it."""
    built = checkout / ".aws-sam/build/template.yaml"
    adapted = built.with_name("emulator.yaml")
    adapted.write_text(yaml.safe_dump(_round_the_gaps(yaml.safe_load(built.read_text()))))
    files = ["--template-file", adapted, "--config-file", checkout / "samconfig.toml"]
    overrides = ["--parameter-overrides", *(f"{name}={value}" for name, value in parameters.items())]
    command = [*shlex.split(os.environ["SAM"]), "deploy", "--no-confirm-changeset", *files, *overrides]
    # The emulator answers nobody while it deletes the old functions' files, which can take minutes.
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | {"AWS_MAX_ATTEMPTS": "30"})


def _round_the_gaps(template):
    """The emulator lacks one type, ignores the routes in an API's body, and has its own addresses."""
    resources = template["Resources"]
    del resources["UserPoolBranding"]
    resources["EmulatorIntegration"] = {
        "Type": "AWS::ApiGatewayV2::Integration",
        "Properties": {
            "ApiId": {"Ref": "HttpApi"},
            "IntegrationType": "AWS_PROXY",
            "IntegrationUri": {"Fn::GetAtt": ["ApiFunction", "Arn"]},
            "PayloadFormatVersion": "2.0",
        },
    }
    route = resources["ApiFunction"]["Properties"]["Events"]["Routes"]["Properties"]
    resources["EmulatorRoute"] = {
        "Type": "AWS::ApiGatewayV2::Route",
        "Properties": {
            "ApiId": {"Ref": "HttpApi"},
            "RouteKey": f"{route['Method']} {route['Path']}",
            "AuthorizationType": resources["HttpApi"]["Properties"]["Auth"]["DefaultAuthorizer"],
            "Target": {"Fn::Sub": "integrations/${EmulatorIntegration}"},
        },
    }
    template["Outputs"]["ApiUrl"]["Value"] = {"Fn::Sub": ENDPOINT + "/_aws/execute-api/${HttpApi}"}
    return template


def announce_deployment():
    """The emulator sends no event when a stack is complete, so this calls the two functions that await it."""
    assert invoke("UpgradeFunction") == {"done": True, "unreadable": []}
    assert invoke("RefreshListsFunction") == {"failed": []}


def warm_up():
    """The API waits 27 s for these, and on a busy machine the emulator takes longer to unpack them."""
    no_upload = {"upload_id": "0" * 32, "name": "none.pdf"}
    invoke("DocumentsFunction", customer_id="none", company="", sent=no_upload, sha256="")
    invoke("ProbeFunction", sources=[])
    invoke("RetentionFunction")


def invoke(function, **event):
    return Resources(STACK).invoke(function, event)


def physical_ids():
    rows = _all("cloudformation", "list_stack_resources", "StackResourceSummaries", StackName=STACK)
    return {row["LogicalResourceId"]: row["PhysicalResourceId"] for row in rows}


def logged():
    """Every line that the functions have logged."""
    events = _all("logs", "filter_log_events", "events", logGroupName=physical_ids()["FunctionLogs"])
    return [event["message"] for event in events]


def stored():
    """Each row of the three tables, and each version of each body, as text."""
    ids, s3 = physical_ids(), boto3.Session().client("s3")
    for table in ("RunsTable", "CustomersTable", "SharedTable"):
        yield from map(str, _all("dynamodb", "scan", "Items", TableName=ids[table]))
    for version in _all("s3", "list_object_versions", "Versions", Bucket=ids["BodiesBucket"]):
        reply = s3.get_object(Bucket=ids["BodiesBucket"], Key=version["Key"], VersionId=version["VersionId"])
        yield f"{version['Key']} {reply['Body'].read().decode(errors='replace')}"


def _all(service, operation, rows, **asked):
    pages = boto3.Session().client(service).get_paginator(operation).paginate(**asked)
    return [row for page in pages for row in page.get(rows, ())]
