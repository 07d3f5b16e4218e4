"""How the scripted model reads a request and writes a reply, in each wire format."""

import json
from dataclasses import dataclass

from kyb.domain.value import digest


@dataclass(frozen=True)
class Received:
    """One request. A subclass knows its format."""

    api: str
    body: dict
    headers: dict
    path: str

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def tools(self):
        """Those that the model may call in this turn."""
        if self.body.get("tool_choice") in ("none", {"type": "none"}):
            return []
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", ())]

    @property
    def turn(self):
        """The model's turns so far."""
        return len(self.turn_starts)

    @property
    def turn_starts(self):
        return [at for at, message in enumerate(self.messages) if message.get("role") == "assistant"]

    @property
    def words(self):
        """What the user has said."""
        return [message["content"] for message in self.messages if message.get("role") == "user"]

    @property
    def opening(self):
        return json.loads(self.words[0].partition("\n\n")[0])

    @property
    def results(self):
        """Every tool result so far, parsed."""
        return [json.loads(text) for _, text in self.answers]

    @property
    def unanswered(self):
        return set(self.call_ids) ^ {call_id for call_id, _ in self.answers}

    def seal(self, end=None):
        """Binds a turn to all that came before it, as Claude binds its thinking."""
        return digest(self.system, self.body.get("tools"), self.messages[:end])[:12]

    @property
    def objection(self):
        """Why a strict server would answer 400."""
        if self.unanswered:
            return "unanswered_call"
        seals = [self.seal(start) for start in self.turn_starts]
        if any(call_id.partition("_")[2] not in ("", *seals) for call_id in self.call_ids):
            return "prefix_changed"
        return None


class Chat(Received):
    @property
    def system(self):
        return self.messages[0]["content"]

    @property
    def call_ids(self):
        return [call["id"] for message in self.messages for call in message.get("tool_calls", ())]

    @property
    def answers(self):
        return [(it["tool_call_id"], it["content"]) for it in self.messages if it["role"] == "tool"]

    def write(self, reply, calls, sent, written):
        tool_calls = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
            for id, name, arguments in calls
        ]
        message = {"role": "assistant", "content": reply.text, "tool_calls": tool_calls or None}
        message["refusal"] = "I cannot help with that." if reply.refusal else None
        finish = "length" if reply.cut_off else "tool_calls" if calls else "stop"
        return {
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {"prompt_tokens": sent, "completion_tokens": written},
        }


class Responses(Received):
    @property
    def system(self):
        return self.body["instructions"]

    @property
    def messages(self):
        return self.body["input"]

    @property
    def turn_starts(self):
        is_ours = [
            it.get("role") == "user" or it.get("type") == "function_call_output" for it in self.messages
        ]
        return [at for at in range(1, len(is_ours)) if is_ours[at - 1] and not is_ours[at]]

    @property
    def call_ids(self):
        return [item["call_id"] for item in self._items("function_call")]

    @property
    def answers(self):
        return [(item["call_id"], item["output"]) for item in self._items("function_call_output")]

    @property
    def objection(self):
        reasoning = self._items("reasoning")
        if any(not item.get("encrypted_content") for item in reasoning):
            return "item_not_found"
        if not reasoning and any("id" in item for item in self.messages):
            return "reasoning_missing"
        return super().objection

    def _items(self, kind):
        return [item for item in self.messages if item.get("type") == kind]

    def write(self, reply, calls, sent, written):
        parts = [{"type": "output_text", "text": reply.text, "annotations": []}] if reply.text else []
        parts += [{"type": "refusal", "refusal": "I cannot help with that."}] if reply.refusal else []
        content = None if reply.bare_reasoning else "sealed"
        output = [{"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": content}]
        output += [{"type": "message", "id": "msg", "role": "assistant", "content": parts}] if parts else []
        output += [
            {"type": "function_call", "id": "fc", "call_id": id, "name": name, "arguments": arguments}
            for id, name, arguments in calls
        ]
        return {
            "status": "incomplete" if reply.cut_off else "completed",
            "output": output,
            "usage": {"input_tokens": sent, "output_tokens": written},
        }


class Messages(Received):
    @property
    def system(self):
        return self.body["system"]

    @property
    def words(self):
        return [block["text"] for block in self._blocks("text", "user")]

    @property
    def call_ids(self):
        return [block["id"] for block in self._blocks("tool_use", "assistant")]

    @property
    def answers(self):
        return [(block["tool_use_id"], block["content"]) for block in self._blocks("tool_result", "user")]

    @property
    def objection(self):
        kinds = [[block["type"] for block in message["content"]] for message in self.messages]
        texts = [*self.words, *(block["text"] for block in self._blocks("text", "assistant"))]
        signatures = [self.messages[at]["content"][0].get("signature") for at in self.turn_starts]
        is_strict = "output_config" in self.body or any("strict" in it for it in self.body.get("tools", ()))
        faults = {
            "roles_must_alternate": self.turn_starts != list(range(1, len(self.messages), 2)),
            "empty_content": not all(kinds) or not all(text.strip() for text in texts),
            "results_must_come_first": any("tool_result" in it and it[0] != "tool_result" for it in kinds),
            "prefix_changed": signatures != [self.seal(at) for at in self.turn_starts],
            "no_version": "anthropic_version" not in self.body and "anthropic-version" not in self.headers,
            "not_on_bedrock": self.api == "bedrock" and (is_strict or "model" in self.body),
        }
        return next((fault for fault, is_found in faults.items() if is_found), super().objection)

    def _blocks(self, kind, role):
        messages = [message for message in self.messages if message["role"] == role]
        return [block for message in messages for block in message["content"] if block["type"] == kind]

    def write(self, reply, calls, sent, written):
        content = [{"type": "thinking", "thinking": "", "signature": self.seal()}]
        content += [{"type": "text", "text": reply.text or ""}]
        content += [
            {"type": "tool_use", "id": id, "name": name, "input": {} if reply.cut_off else json.loads(given)}
            for id, name, given in calls
        ]
        stop = "max_tokens" if reply.cut_off else "tool_use" if calls else "end_turn"
        return {
            "type": "message",
            "role": "assistant",
            "stop_reason": "refusal" if reply.refusal else stop,
            "content": content,
            "usage": {
                "input_tokens": 1,
                "cache_creation_input_tokens": None,
                "cache_read_input_tokens": sent - 1,
                "output_tokens": written,
            },
        }
