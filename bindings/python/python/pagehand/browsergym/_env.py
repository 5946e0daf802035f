"""A Gymnasium environment in which BrowserGym sets up and scores a task, and pagehand works in its tab."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any, NotRequired, TypedDict, cast

import gymnasium
from browsergym.core.spaces import AnyDict, Anything

from .._blocking import Browser, Session
from .._error import error
from .._options import Shape, ToolOptions
from .._results import Image
from .._settings import BrowserOptions
from ._launching import address_of, find_chrome, launching

# No person is there, and the tab is the harness's to close.
_TOOLS: ToolOptions = {"without_tools": ["handoff", "resume", "pick", "close"]}
_FIRST_LOOK = [{"action": "read"}, {"action": "snapshot"}]


class ToolCall(TypedDict):
    """A tool's name, such as `browser_click`, and its arguments."""

    name: str
    arguments: NotRequired[Mapping[str, Any]]


class Infeasible(TypedDict):
    """The agent's report that the task cannot be done, with its reason."""

    infeasible: str


class Observation(TypedDict):
    """The task's goal, and pagehand's reply: the page after `reset`, and what the call did after `step`."""

    goal: str
    goal_images: list[str]
    """The addresses of the goal's pictures, which are usually `data:` ones."""

    text: str
    images: list[Image]
    error: str | None


class Env(gymnasium.Env[Observation, ToolCall | Infeasible | str]):
    """A task of BrowserGym's, by its registered name, such as `browsergym/miniwob.click-button`.

    `options` are those of `pagehand.Browser`, where the policy is `trusted` by default. `tools` chooses the tools, and
    other keywords go to `gymnasium.make`.
    """

    def __init__(
        self, task: str, *, options: BrowserOptions | None = None, tools: ToolOptions | None = None, **make: Any
    ) -> None:
        self._options: BrowserOptions = {"policy": "trusted", **(options or {})}
        self._chrome = find_chrome(self._options.pop("chrome", None))
        self._tools: ToolOptions = {**_TOOLS, **(tools or {})}
        # pagehand has let the page settle, and BrowserGym's own observation would go unused.
        make = {"pre_observation_delay": 0, **make, "use_raw_page_output": True}
        self._harness: Any = gymnasium.make(task, **make).unwrapped
        self._browser: Browser | None = None
        self._session: Session | None = None
        self.action_space = Anything()
        self.observation_space = AnyDict()

    @property
    def session(self) -> Session:
        """The session in this episode's tab. `session.tools(shape)` gives the tools for a model."""
        if self._session is None:
            raise error("invalid_input", "No episode is under way. Call reset first.")
        return self._session

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode. `options` adds to pagehand's for this one, as `{"trace": folder}` does."""
        super().reset(seed=seed)
        self._leave()
        with launching(self._chrome):
            seen, info = self._harness.reset(seed=seed)
        endpoint, target = address_of(self._harness.page)
        settings: dict[str, Any] = {**self._options, **(options or {}), "cdp": endpoint, "cdp_target": target}
        self._browser = Browser(**settings)
        self._session = self._browser.session(**self._tools)
        look = self._session.batch(_FIRST_LOOK)
        return _observation(seen, str(look), [], None), info

    def step(self, action: ToolCall | Infeasible | str) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Runs a tool call, or sends the agent's answer or its report to the user. BrowserGym then scores the task."""
        session = self.session
        info, send_message_to_user, report_infeasible = self._harness.pre_step()
        reply = None
        if isinstance(action, str):
            send_message_to_user(action)
        elif "name" in action:
            call = cast(ToolCall, action)
            reply = session.call(call["name"], call.get("arguments"))
        else:
            report_infeasible(action["infeasible"])
        seen, reward, terminated, truncated, info = self._harness.post_step(info)
        observation = (
            _observation(seen, reply.text, reply.images, reply.error) if reply else _observation(seen, "", [], None)
        )
        return observation, reward, terminated, truncated, info

    def answer(
        self, shape: Shape, said: Mapping[str, Any]
    ) -> tuple[list[dict[str, Any]], float, bool, bool, dict[str, Any]]:
        """As `step`, for all the calls in a chat API's response. It gives the messages to append, as a session does."""
        session = self.session
        info, _, _ = self._harness.pre_step()
        messages = session.answer(shape, said)
        _, reward, terminated, truncated, info = self._harness.post_step(info)
        return messages, reward, terminated, truncated, info

    def close(self) -> None:
        try:
            self._leave()
        finally:
            self._harness.close()

    def _leave(self) -> None:
        browser, session, self._browser, self._session = self._browser, self._session, None, None
        # Only a session's end reports a trace that could not be written.
        with browser or nullcontext():
            if session:
                session.close()


def _observation(seen: Mapping[str, Any], text: str, images: list[Image], error: str | None) -> Observation:
    """BrowserGym's own `goal` is only a warning where the goal has a picture."""
    words = [part["text"] for part in seen["goal_object"] if part["type"] == "text"]
    pictures = [part["image_url"] for part in seen["goal_object"] if part["type"] == "image_url"]
    addresses = [picture if isinstance(picture, str) else picture["url"] for picture in pictures]
    return Observation(goal="\n".join(words), goal_images=addresses, text=text, images=images, error=error)
