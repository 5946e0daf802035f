"""A server that plays a model in the shape of each chat API, by replaying a solver over the conversation."""

import json
import re

KEY = "key-for-the-test"


def route(site, shape, solver):
    def respond(request):
        key = request.headers["x-api-key"] if shape == "anthropic" else request.headers["authorization"]
        body = json.loads(request.rfile.read(int(request.headers["content-length"])))
        if key.removeprefix("Bearer ") != KEY:
            return 401, {}, f"Wrong key: {key}"
        assert '"browser_click"' in json.dumps(body["tools"])
        first, *rest = body["input" if shape == "openai_responses" else "messages"]
        calls = solver(*re.search(r"Task: (.*?)\n\nThe page:\n(.*)", first["content"], re.DOTALL).groups())
        try:
            call = next(calls)
            for reply in replies(rest):
                call = calls.send(reply)
        except StopIteration:
            call = None
        return 200, {}, json.dumps(response(shape, call, f"call-{len(rest)}"))

    return site.route(respond)


def replies(messages):
    for message in messages:
        if message.get("role") == "tool":
            yield message["content"]
        elif message.get("type") == "function_call_output":
            yield message["output"]
        elif message.get("role") == "user":
            yield message["content"][0]["content"][0]["text"]


def response(shape, call, call_id):
    """Each turn counts 100 tokens in, and 7 out."""
    function = call and {"name": call["name"], "arguments": json.dumps(call["arguments"])}
    if shape == "anthropic":
        block = call and {"type": "tool_use", "id": call_id, "name": call["name"], "input": call["arguments"]}
        usage = {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 7}
        return {"role": "assistant", "content": [block or {"type": "text", "text": "Done."}], "usage": usage}
    if shape == "openai":
        said = {"tool_calls": [{"id": call_id, "type": "function", "function": function}]} if call else {}
        message = {"role": "assistant", "content": None if call else "Done.", **said}
        return {"choices": [{"message": message}], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}
    done = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    item = {"type": "function_call", "call_id": call_id, **function} if call else done
    return {"output": [item], "usage": {"input_tokens": 100, "output_tokens": 7}}
