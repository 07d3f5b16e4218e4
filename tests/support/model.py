"""A scripted model on loopback. It speaks every wire format, and is as strict about each as its provider.

with serve_model([calls(("web_search", {"query": "Acme"})), answer()], delay_s=1.5) as model:
    stack.configure(providers.environment | model.environment)
"""

import json
import os
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import ThreadingHTTPServer

from kyb_local.demo.server import QuietHandler
from tests.support.model_wire import Chat, Messages, Responses

KEY = "scripted-model-key"
AWS_KEY_ID = "SCRIPTEDKEYID"
BEDROCK_MODELS = {"bedrock": "eu.anthropic.scripted", "bedrock-openai": "eu.openai.scripted"}
APIS = ("chat", "responses", "anthropic", *BEDROCK_MODELS)
_FORMATS = {
    "/v1/chat/completions": Chat,
    "/v1/responses": Responses,
    "/v1/messages": Messages,
    "/model/eu.anthropic.scripted/invoke": Messages,
    "/openai/v1/chat/completions": Chat,
    "/openai/v1/responses": Responses,
}


@dataclass(frozen=True)
class Reply:
    text: str | None = None
    calls: tuple = ()
    refusal: bool = False
    cut_off: bool = False
    bare_reasoning: bool = False
    """Reasoning with no encrypted content, as Azure sends it."""
    status: int = 200
    code: str | None = None
    parameter: str | None = None
    body: str | None = None
    """Sent in place of a well-formed reply."""
    tokens: int | None = None
    """The input tokens to report. By default, a quarter of the request's bytes."""


def calls(*pairs, **options):
    """Each pair is a tool's name and its arguments: a dict, or the very text to send."""
    return Reply(calls=pairs, **options)


def answer(*findings, summary="Nothing more to add."):
    return Reply(text=json.dumps({"summary": summary, "findings": findings}))


def reading(verdict="not_adverse", sentence=1, category="other", stage="alleged"):
    """The reply to a page reading."""
    return Reply(
        text=json.dumps({"verdict": verdict, "sentence": sentence, "category": category, "stage": stage})
    )


def is_reading(request):
    return str(request.words[0]).startswith("{") and "page" in request.opening


def finding(url, quote, claim=None, *, adverse=True, confidence=0.9):
    cited = {"source_url": url, "quote": quote, "claim": claim or quote}
    return cited | {"adverse": adverse, "confidence": confidence}


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script, api, delay_s):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.api, self.delay_s = script, api, delay_s
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []

    @property
    def environment(self):
        if self.api == "anthropic":
            return {
                "KYB_MODEL_PROVIDER": "anthropic",
                "ANTHROPIC_BASE_URL": self.url,
                "ANTHROPIC_API_KEY": KEY,
                "KYB_MODEL": "scripted",
            }
        if self.api in BEDROCK_MODELS:
            return {
                "KYB_MODEL_PROVIDER": "bedrock",
                "KYB_MODEL": BEDROCK_MODELS[self.api],
                "AWS_ENDPOINT_URL": self.url,
                "AWS_REGION": "eu-west-1",
                "AWS_ACCESS_KEY_ID": AWS_KEY_ID,
                "AWS_SECRET_ACCESS_KEY": KEY,
                "AWS_CONFIG_FILE": os.devnull,
                "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
                "AWS_EC2_METADATA_DISABLED": "true",
            }
        return {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": KEY,
            "KYB_MODEL": "scripted",
            "KYB_MODEL_API": self.api,
        }

    def reply(self, request):
        self.requests.append(request)
        time.sleep(self.delay_s)
        if request.objection:
            return Reply(status=400, code=request.objection)
        if callable(self.script):
            return self.script(request)
        if is_reading(request):
            return reading() if "company" in request.opening else Reply(text='{"verdict": "fits"}')
        return self.script[min(request.turn, len(self.script) - 1)]


@contextmanager
def serve_model(script, *, api="chat", delay_s=0):
    """`script` is a function of the request, or a reply for each turn, of which the last repeats.

    Beside such a list, every page is read as harmless.
    """
    with ScriptedModel(script, api, delay_s) as model:
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


class _Handler(QuietHandler):
    def do_POST(self):  # noqa: N802
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = _FORMATS[self.path](self.server.api, json.loads(sent), headers, self.path)
        reply = self.server.reply(request)
        named = [
            (f"call-{request.turn}-{at}_{request.seal()}", name, _as_text(arguments))
            for at, (name, arguments) in enumerate(reply.calls)
        ]
        usage = (reply.tokens or len(sent) // 4, len(json.dumps([reply.text, named])) // 4)
        if reply.status == 200:
            body = request.write(reply, named, *usage)
        else:
            code = {"type" if isinstance(request, Messages) else "code": reply.code}
            body = {"error": {**code, "param": reply.parameter, "message": f"No, {KEY}."}}
        content = (json.dumps(body) if reply.body is None else reply.body).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        if reply.code:
            self.send_header("X-Amzn-Errortype", reply.code)
        self.end_headers()
        self.wfile.write(content)


def _as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)
