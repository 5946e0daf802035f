"""A client for three chat APIs, as far as an agent's loop needs one."""

import json
import urllib.error
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any, cast

from .._options import Shape

_VENDORS = {
    "anthropic": "https://api.anthropic.com/v1/messages",
    "openai": "https://api.openai.com/v1/chat/completions",
    "openai_responses": "https://api.openai.com/v1/responses",
}
_TIMEOUT_SECONDS = 300
_MAX_OUTPUT_TOKENS = 4096
_INPUT_COUNTS = ("input_tokens", "prompt_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_OUTPUT_COUNTS = ("output_tokens", "completion_tokens")


class ChatError(Exception):
    """The API is not set up, cannot be reached, or gave something else than a turn."""


@dataclass(frozen=True)
class Turn:
    """A model's response."""

    response: dict[str, Any]
    messages: list[dict[str, Any]]
    """The same, as it goes into the conversation."""

    @property
    def text(self) -> str:
        contents = [message.get("content") or "" for message in self.messages]
        return "".join(
            content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
            for content in contents
        )

    @property
    def tokens(self) -> tuple[int, int] | None:
        """Those that went in and those that came out, if the API says."""
        if not (usage := self.response.get("usage")):
            return None
        return sum(usage.get(key) or 0 for key in _INPUT_COUNTS), sum(usage.get(key) or 0 for key in _OUTPUT_COUNTS)


@dataclass(frozen=True)
class Chat:
    shape: Shape
    url: str
    model: str
    key: str = field(repr=False)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Chat":
        # A line end from a file of settings would make a header invalid, and the error would quote the key.
        api, model, key = (environment.get(name, "").strip() for name in ("CHAT_API", "CHAT_MODEL", "CHAT_KEY"))
        if api not in _VENDORS:
            raise ChatError(f"Set CHAT_API to one of: {', '.join(_VENDORS)}.")
        if not model or not key:
            raise ChatError(f"Set {'CHAT_KEY' if model else 'CHAT_MODEL'}.")
        if not (key.isascii() and key.isprintable()):
            raise ChatError("CHAT_KEY holds a character that cannot be part of a key.")
        url = environment.get("CHAT_URL", "").strip() or _VENDORS[api]
        if not url.startswith(("http://", "https://")):
            raise ChatError("CHAT_URL must start with http:// or https://.")
        return cls(cast(Shape, api), url, model, key)

    def user_message(self, text: str, pictures: list[str]) -> dict[str, Any]:
        """A message with the pictures at these addresses."""
        if not pictures:
            return {"role": "user", "content": text}
        words = {"type": "input_text" if self.shape == "openai_responses" else "text", "text": text}
        return {"role": "user", "content": [words, *map(self._picture, pictures)]}

    def _picture(self, address: str) -> dict[str, Any]:
        if self.shape == "openai":
            return {"type": "image_url", "image_url": {"url": address}}
        if self.shape == "openai_responses":
            return {"type": "input_image", "image_url": address}
        if not address.startswith("data:"):
            return {"type": "image", "source": {"type": "url", "url": address}}
        media_type, _, data = address.removeprefix("data:").partition(";base64,")
        return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}

    def complete(self, conversation: list[dict[str, Any]], tools: list[dict[str, Any]]) -> Turn:
        body: dict[str, Any] = {"model": self.model, "tools": tools}
        body["input" if self.shape == "openai_responses" else "messages"] = conversation
        if self.shape == "anthropic":
            body["max_tokens"] = _MAX_OUTPUT_TOKENS
            answer = self._post(body, {"x-api-key": self.key, "anthropic-version": "2023-06-01"})
        else:
            answer = self._post(body, {"authorization": f"Bearer {self.key}"})
        try:
            response = json.loads(answer)
            return Turn(response, self._messages(response))
        except (ValueError, LookupError, TypeError):
            raise ChatError(f"This is no response of the {self.shape} API: {self._excerpt(answer)}") from None

    def _messages(self, response: dict[str, Any]) -> list[dict[str, Any]]:
        if self.shape == "anthropic":
            return [{"role": "assistant", "content": response["content"]}]
        return [response["choices"][0]["message"]] if self.shape == "openai" else list(response["output"])

    def _post(self, body: dict[str, Any], credentials: dict[str, str]) -> bytes:
        request = urllib.request.Request(self.url, json.dumps(body).encode(), {"content-type": "application/json"})
        for name, value in credentials.items():
            request.add_unredirected_header(name, value)
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as refusal:
            raise ChatError(f"The chat API answered {refusal.code}: {self._excerpt(refusal.read())}") from None
        except (OSError, HTTPException) as cause:
            raise ChatError(f"The chat API cannot be reached: {cause}") from None

    def _excerpt(self, answer: bytes) -> str:
        return answer.decode(errors="replace").replace(self.key, "***")[:500]
