"""A scripted model on loopback that speaks both of OpenAI's APIs, and is as strict about them as OpenAI.

with serve_model([calls(("web_search", {"query": "Acme"})), answer()], delay_s=1.5) as model:
    stack.configure(providers.environment | model.environment)
"""

import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import ThreadingHTTPServer

from kyb_local.demo.server import QuietHandler

KEY = "scripted-model-key"


@dataclass(frozen=True)
class Reply:
    text: str | None = None
    calls: tuple = ()
    refusal: bool = False
    cut_off: bool = False
    status: int = 200
    body: str | None = None
    """Sent in place of a well-formed reply."""
    tokens: int | None = None
    """The input tokens to report. By default, a quarter of the request's bytes."""


def calls(*pairs, **options):
    """Each pair is a tool's name and its arguments: a dict, or the very text to send."""
    return Reply(calls=pairs, **options)


def answer(*findings, summary="Nothing more to add."):
    return Reply(text=json.dumps({"summary": summary, "findings": findings}))


def verdicts(*supported):
    """The reply to a second reading."""
    rows = [{"number": number, "supported": it} for number, it in enumerate(supported, 1)]
    return Reply(text=json.dumps({"verdicts": rows}))


def finding(url, quote, claim=None, *, adverse=True, confidence=0.9):
    cited = {"source_url": url, "quote": quote, "claim": claim or quote}
    return cited | {"adverse": adverse, "confidence": confidence}


@dataclass(frozen=True)
class Conversation:
    """One request, whichever API it came by."""

    api: str
    body: dict
    key: str

    @property
    def messages(self):
        return self.body["messages" if self.api == "chat" else "input"]

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", ())]

    @property
    def turn(self):
        """The model's turns so far."""
        return sum(
            it.get("role") == "assistant" if self.api == "chat" else it.get("type") == "reasoning"
            for it in self.messages
        )

    @property
    def opening(self):
        return json.loads(
            next(it["content"] for it in self.messages if it.get("role") == "user").partition("\n\n")[0]
        )

    @property
    def results(self):
        """Every tool result so far, parsed."""
        return [json.loads(it.get("output") or it["content"]) for it in self._replies]

    @property
    def unanswered(self):
        asked = [call["id"] for it in self.messages for call in it.get("tool_calls", ())]
        asked += [it["call_id"] for it in self.messages if it.get("type") == "function_call"]
        return set(asked) ^ {it.get("tool_call_id") or it["call_id"] for it in self._replies}

    @property
    def _replies(self):
        return [
            it for it in self.messages if "tool_call_id" in it or it.get("type") == "function_call_output"
        ]


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script, api, delay_s):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.api, self.delay_s = script, api, delay_s
        self.requests = []

    @property
    def environment(self):
        return {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "OPENAI_API_KEY": KEY,
            "KYB_MODEL": "scripted",
            "KYB_MODEL_API": self.api,
        }

    def reply(self, conversation):
        self.requests.append(conversation)
        time.sleep(self.delay_s)
        if conversation.unanswered:
            return Reply(status=400)
        if callable(self.script):
            return self.script(conversation)
        return self.script[min(conversation.turn, len(self.script) - 1)]


@contextmanager
def serve_model(script, *, api="chat", delay_s=0):
    """`script` is a function of the conversation, or a reply for each turn, of which the last repeats."""
    with ScriptedModel(script, api, delay_s) as model:
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


class _Handler(QuietHandler):
    def do_POST(self):  # noqa: N802
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        api, write = {"/v1/chat/completions": ("chat", _chat), "/v1/responses": ("responses", _responses)}[
            self.path
        ]
        conversation = Conversation(
            api, json.loads(sent), self.headers["Authorization"].removeprefix("Bearer ")
        )
        reply = self.server.reply(conversation)
        named = [
            (f"call-{conversation.turn}-{at}", name, given if isinstance(given, str) else json.dumps(given))
            for at, (name, given) in enumerate(reply.calls)
        ]
        usage = (reply.tokens or len(sent) // 4, len(json.dumps([reply.text, named])) // 4)
        body = write(reply, named, *usage) if reply.status == 200 else {"error": {"message": f"No, {KEY}."}}
        content = (json.dumps(body) if reply.body is None else reply.body).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)


def _chat(reply, named, sent, written):
    tool_calls = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
        for id, name, arguments in named
    ]
    message = {"role": "assistant", "content": reply.text, "tool_calls": tool_calls or None}
    message["refusal"] = "I cannot help with that." if reply.refusal else None
    finish = "length" if reply.cut_off else "tool_calls" if named else "stop"
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": sent, "completion_tokens": written},
    }


def _responses(reply, named, sent, written):
    parts = [{"type": "output_text", "text": reply.text, "annotations": []}] if reply.text else []
    parts += [{"type": "refusal", "refusal": "I cannot help with that."}] if reply.refusal else []
    output = [{"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "sealed"}]
    output += [{"type": "message", "role": "assistant", "content": parts}] if parts else []
    output += [
        {"type": "function_call", "call_id": id, "name": name, "arguments": arguments}
        for id, name, arguments in named
    ]
    return {
        "status": "incomplete" if reply.cut_off else "completed",
        "output": output,
        "usage": {"input_tokens": sent, "output_tokens": written},
    }
