"""The loop of one episode: a model's turns, until BrowserGym ends the task or the model does."""

from dataclasses import dataclass
from pathlib import Path

from ._chat import Chat
from ._env import Env

_INFEASIBLE = "INFEASIBLE:"
_PROMPT = """Do this task in the page that is open in the browser, without leaving it. Then answer in one line.
If the task cannot be done, begin that line with {infeasible}

Task: {goal}

The page:
{text}"""


@dataclass
class Score:
    """Of one episode, or a sum of several. The tokens are `None` if the API has not told them all."""

    successes: int = 0
    turns: int = 0
    tokens: tuple[int, int] | None = (0, 0)

    def add(self, other: "Score") -> None:
        self.successes += other.successes
        self.turns += other.turns
        ours, theirs = self.tokens, other.tokens
        self.tokens = ours and theirs and (ours[0] + theirs[0], ours[1] + theirs[1])


def play(env: Env, chat: Chat, *, seed: int, max_turns: int, trace: Path) -> Score:
    observation, _ = env.reset(seed=seed, options={"trace": trace})
    tools = env.session.tools(chat.shape)
    conversation = [
        chat.user_message(_PROMPT.format(infeasible=_INFEASIBLE, **observation), observation["goal_images"])
    ]
    score, rewards = Score(), 0.0
    while score.turns < max_turns:
        turn = chat.complete(conversation, tools)
        score.add(Score(turns=1, tokens=turn.tokens))
        results, reward, terminated, truncated, _ = env.answer(chat.shape, turn.response)
        rewards += reward
        if terminated or truncated:
            break
        if not results:
            before, is_infeasible, reason = turn.text.strip().partition(_INFEASIBLE)
            rewards += env.step({"infeasible": reason.strip()} if is_infeasible and not before else turn.text)[1]
            break
        conversation += [*turn.messages, *results]
    score.successes = int(rewards > 0)
    return score
