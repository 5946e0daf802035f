"""Runs a model on MiniWoB++ tasks. BrowserGym judges each episode, and each leaves a trace.

CHAT_API (anthropic, openai or openai_responses), CHAT_MODEL and CHAT_KEY choose the model. CHAT_URL is its endpoint,
if that is not the vendor's own.
"""

import argparse
import os
import sys
from contextlib import closing
from pathlib import Path

import browsergym.miniwob
import playwright.sync_api

from .._error import Error
from ._chat import Chat, ChatError
from ._env import Env
from ._episode import Score, play
from ._miniwob import serve_miniwob

TASKS = [
    "choose-list",
    "click-button",
    "click-checkboxes",
    "click-dialog-2",
    "click-link",
    "click-menu",
    "click-option",
    "click-tab-2",
    "drag-box",
    "enter-date",
    "enter-text",
    "read-table",
]


def main() -> None:
    arguments = _parse_arguments()
    try:
        chat = Chat.from_environment(os.environ)
        with serve_miniwob() as pages:
            _run(arguments, chat, pages)
    except (ChatError, Error, playwright.sync_api.Error) as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(130)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m pagehand.browsergym", description=__doc__)
    parser.add_argument("tasks", nargs="*", default=TASKS, metavar="TASK", help=f"default: {', '.join(TASKS)}")
    parser.add_argument("--seeds", type=int, default=1, metavar="N", help="episodes of each task (default: 1)")
    parser.add_argument("--max-turns", type=int, default=15, metavar="N", help="for each episode (default: 15)")
    parser.add_argument("--traces", type=Path, default=Path("traces"), metavar="DIR", help="default: traces")
    arguments = parser.parse_args()
    if min(arguments.seeds, arguments.max_turns) < 1:
        parser.error("--seeds and --max-turns must be at least 1")
    if unknown := set(arguments.tasks) - {task.subdomain for task in browsergym.miniwob.ALL_MINIWOB_TASKS}:
        parser.error(f"MiniWoB++ has no task {min(unknown)}")
    return arguments


def _run(arguments: argparse.Namespace, chat: Chat, pages: str) -> None:
    _print_row("task", "seed", "success", "turns", "tokens in", "tokens out", "trace")
    total = Score()
    for task in arguments.tasks:
        with closing(Env(f"browsergym/miniwob.{task}", task_kwargs={"base_url": pages})) as env:
            for seed in range(arguments.seeds):
                trace = arguments.traces / f"{task}-{seed}"
                score = play(env, chat, seed=seed, max_turns=arguments.max_turns, trace=trace)
                success = "yes" if score.successes else "no"
                _print_row(task, seed, success, score.turns, *score.tokens or "??", trace / "index.html")
                total.add(score)
    successes = f"{total.successes}/{len(arguments.tasks) * arguments.seeds}"
    _print_row("total", "", successes, total.turns, *total.tokens or "??", "")


def _print_row(*cells: object) -> None:
    print("{:<24} {:>4} {:>8} {:>6} {:>10} {:>11}  {}".format(*cells).rstrip(), flush=True)


if __name__ == "__main__":
    main()
