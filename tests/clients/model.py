"""A stand-in for three model APIs, which answers from a script and keeps what it is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model(ThreadingHTTPServer):
    """`scripts` has the turns of each conversation, by a phrase in it. After its last turn it says "done".

    A turn is a list of calls, each a tool's name and its arguments, or a function that returns such a list.
    """

    def __init__(self, scripts):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.scripts = {phrase: list(turns) for phrase, turns in scripts.items()}
        self.requests = {phrase: [] for phrase in scripts}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def calls_for(self, body):
        """A subagent's phrase is also in its parent's conversation, so the parent's is listed first.

        Where the subagent has that conversation too, its phrase must be one that only it is told.
        """
        text = text_of({name: value for name, value in body.items() if name != "tools"})
        phrase = next((phrase for phrase in self.scripts if phrase in text), None)
        if phrase is None or not (body.get("tools") or "input" in body):
            return []
        self.requests[phrase].append(text)
        turn = self.scripts[phrase].pop(0) if self.scripts[phrase] else []
        return turn() if callable(turn) else turn


def text_of(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    return value if isinstance(value, str) else ""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        reply = next((reply for end, reply in _REPLIES.items() if path.endswith(end)), None)
        if not reply:
            self.send_error(404)
            return
        body = json.loads(sent)
        stream = "".join(map(_frame, reply(body, self.server.calls_for(body)))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)

    def log_message(self, *_):
        pass


def _frame(event):
    return (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"


def _anthropic(body, calls):
    turn, usage = len(body["messages"]), {"input_tokens": 1, "output_tokens": 1}
    blocks = [
        (
            {"type": "tool_use", "id": f"toolu_{turn}_{index}", "name": name, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(arguments)},
        )
        for index, (name, arguments) in enumerate(calls)
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": "done"})]
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": body["model"]}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _openai(body, calls):
    """Codex's default model calls tools from JavaScript, except those named `namespace.tool`."""
    turn = len(body["input"])
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if calls and "." in calls[0][0]:
        [(name, given)] = calls
        item = {"type": "function_call", "call_id": f"call_{turn}", "arguments": json.dumps(given)}
        item["namespace"], item["name"] = name.split(".")
    elif calls:
        started = ", ".join(f"tools.{name}({json.dumps(given)})" for name, given in calls)
        script = (
            f"await Promise.all([{started}].map((call) => call.then(text, (error) => text(`${{error}}`))))"
        )
        item = {"type": "custom_tool_call", "call_id": f"call_{turn}", "name": "exec", "input": script}
        item["namespace"] = "functions"
    yield {"type": "response.created", "response": {"id": f"resp_{turn}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{turn}"}}


def _google(body, calls):
    parts = [{"functionCall": {"name": name, "args": given}} for name, given in calls] or [{"text": "done"}]
    yield {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


_REPLIES = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}
