"""The local stack, with each built function in a process of its own under Lambda's runtime client."""

import json
import os
import queue
import subprocess
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from botocore.exceptions import ClientError

from kyb_local.calls import Call
from kyb_local.demo.server import QuietHandler
from kyb_local.transform import NO_ACCOUNT
from tests.support.stack import Stack

ROOT = Path(__file__).parents[2]
BUILD = ROOT / ".aws-sam" / "build"
LIBRARIES = BUILD / "CoreLayer" / "python"
PYTHON = ROOT / ".tools" / "lambda" / "bin" / "python3.13"
SERVICES = {
    "DynamoDB": "dynamodb",
    "secretsmanager": "secretsmanager",
    "AmazonSSM": "ssm",
    "AWSEvents": "events",
    "AWSStepFunctions": "stepfunctions",
}


def _runs_a_handler(call):
    """A function's own call to Lambda is first served like any other call."""
    return call.service == "lambda" and call.operation != "Invoke"


class BuiltStack(Stack):
    def __init__(self, home, environ, log, parameters=None):
        super().__init__(home, environ, parameters=parameters)
        self.sandboxes, self._log, self._starting = {}, log, threading.Lock()
        self.around = lambda call, proceed: self._in_sandbox(call) if _runs_a_handler(call) else proceed()

    def __exit__(self, *details):
        super().__exit__(*details)
        for sandbox in self.sandboxes.values():
            sandbox.stop()

    def _in_sandbox(self, call):
        with self._starting:
            if call.operation not in self.sandboxes:
                function = self.functions.named(call.operation)
                self.sandboxes[function.name] = Sandbox(function, self._serve, self._log)
        return self.sandboxes[call.operation].invoke(call.params)


class Sandbox(ThreadingHTTPServer):
    """Serves one function the Runtime API, and the AWS services under that function's role."""

    def __init__(self, function, serve, log):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.function, self.serve, self.cold_cpu_s = function, serve, None
        self.events, self.replies, self._busy = queue.Queue(), queue.Queue(), threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        address = f"127.0.0.1:{self.server_port}"
        runtime = {
            "AWS_LAMBDA_RUNTIME_API": address,
            "AWS_ENDPOINT_URL": f"http://{address}",
            "PYTHONPATH": str(LIBRARIES),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        self._process = subprocess.Popen(
            [PYTHON, "-m", "awslambdaric", "app.handler"],
            cwd=BUILD / function.arn.rpartition(":")[2],
            env=NO_ACCOUNT | runtime | dict(function.variables),
            stdout=log,
            stderr=log,
        )

    def invoke(self, event):
        with self._busy:
            self.events.put(event)
            outcome, reply = self.replies.get(timeout=120)
            self.cold_cpu_s = self.cold_cpu_s or self._cpu_s()
        if outcome == "error":
            raise type(reply["errorType"], (Exception,), {})(reply["errorMessage"])
        return reply

    def _cpu_s(self):
        user, system = Path(f"/proc/{self._process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def stop(self):
        self._process.kill()
        self._process.wait()
        self.shutdown()
        self.server_close()


class _Handler(QuietHandler):
    def do_GET(self):  # noqa: N802
        if "list-type=2" in self.path:
            return self._list_objects()
        if "?versions" in self.path:
            return self._list_versions()
        if not self.path.endswith("/invocation/next"):
            return self._s3("GetObject")
        invocation = {
            "Lambda-Runtime-Aws-Request-Id": "1",
            "Lambda-Runtime-Deadline-Ms": "9999999999999",
            "Lambda-Runtime-Invoked-Function-Arn": self.server.function.arn,
        }
        return self._send(200, json.dumps(self.server.events.get()).encode(), invocation)

    def do_PUT(self):  # noqa: N802
        self._s3("PutObject", Body=self._body())

    def do_DELETE(self):  # noqa: N802
        self._s3("DeleteObject")

    def do_POST(self):  # noqa: N802
        sent = json.loads(self._body())
        if self.path.endswith("/invocations"):
            return self._invoke(sent)
        if "/runtime/" in self.path:
            self.server.replies.put((self.path.rpartition("/")[2], sent))
            return self._send(202, b"")
        service, operation = self.headers["X-Amz-Target"].split(".")
        try:
            reply = self._aws(SERVICES[service.partition("_")[0]], operation, sent)
        except ClientError as error:
            return self._send(400, json.dumps({"__type": error.response["Error"]["Code"]}).encode())
        return self._send(200, json.dumps(reply, default=lambda moment: moment.timestamp()).encode())

    def _s3(self, operation, **params):
        _, bucket, key = unquote(self.path).split("/", 2)
        try:
            reply = self._aws("s3", operation, {"Bucket": bucket, "Key": key, **params})
        except ClientError as error:
            return self._send(404, f"<Error><Code>{error.response['Error']['Code']}</Code></Error>".encode())
        return self._send(200, reply["Body"].read() if reply else b"")

    def _list_objects(self):
        found = self._list("ListObjectsV2").get("Contents", ())
        keys = "".join(f"<Contents><Key>{it['Key']}</Key></Contents>" for it in found)
        self._send(200, f"<ListBucketResult>{keys}</ListBucketResult>".encode())

    def _list_versions(self):
        found = self._list("ListObjectVersions").get("Versions", ())
        row = "<Version><Key>{Key}</Key><VersionId>{VersionId}</VersionId></Version>"
        rows = "".join(map(row.format_map, found))
        self._send(200, f"<ListVersionsResult>{rows}</ListVersionsResult>".encode())

    def _list(self, operation):
        address = urlsplit(self.path)
        [prefix] = parse_qs(address.query)["prefix"]
        return self._aws("s3", operation, {"Bucket": address.path.strip("/"), "Prefix": prefix})

    def _invoke(self, event):
        asked = {
            "FunctionName": unquote(self.path.split("/")[3]),
            "InvocationType": self.headers["X-Amz-Invocation-Type"],
            "Payload": json.dumps(event),
        }
        reply = self._aws("lambda", "Invoke", asked)
        failure = {"X-Amz-Function-Error": reply["FunctionError"]} if "FunctionError" in reply else {}
        self._send(reply["StatusCode"], reply["Payload"].read(), failure)

    def _aws(self, service, operation, params):
        return self.server.serve(Call(self.server.function.name, service, operation, params))

    def _body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def _send(self, status, content, headers=None):
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **(headers or {}),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
