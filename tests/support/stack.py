"""The local stack as tests and benchmarks drive it."""

import json

from kyb.api.client import Client
from kyb_local.bus import new_event
from kyb_local.stack import LocalStack


class Stack(LocalStack):
    def __init__(self, home, environ=None, lists_dir=None, parameters=None):
        super().__init__(home, environ or {}, lists_dir, parameters)
        self.workflow.retry_scale = 0.01
        self.client = Client(self.api)

    def configure(self, environ):
        """Only the sources that a test names are enabled."""
        super().configure({"KYB_SOURCES": "none", **environ})

    def run(self, request):
        run_id = self.client.start(request)
        assert self.workflow.wait(300), "an execution is still running"
        result = self.client.result(run_id)
        assert result.finished_at, "the execution ended and left its run open"
        return result

    def put_event(self, detail, id=None):
        """Hands `Onboarding Requested` to intake once. False means that SQS would deliver it again."""
        event = new_event("local", "Onboarding Requested", detail)
        record = {
            "messageId": "1",
            "eventSource": "aws:sqs",
            "body": json.dumps(event | {"id": id or event["id"]}),
        }
        return not self.invoke("intake", {"Records": [record]})["batchItemFailures"]

    def calls(self, run_id):
        return self.client.calls(run_id)
