"""BrowserGym's tasks, with pagehand's observations and actions. It needs the extra `pagehand[browsergym]`.

`python -m pagehand.browsergym` runs a model on MiniWoB++ tasks.
"""

from ._env import Env, Observation, ToolCall
from ._miniwob import serve_miniwob

__all__ = ["Env", "Observation", "ToolCall", "serve_miniwob"]
