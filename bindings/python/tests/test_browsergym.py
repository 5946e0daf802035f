"""The adapter and its command, with BrowserGym's reward as the judge."""

import itertools
import json
import os
import subprocess
import sys
from contextlib import closing

import pytest
import scripted_model
import solvers
from browsergym.core.registration import register_task
from browsergym.core.task import AbstractBrowserTask
from support import DEADLINE

from pagehand.browsergym import Env, serve_miniwob
from pagehand.browsergym.__main__ import TASKS
from pagehand.browsergym._chat import Chat


@pytest.fixture(scope="module")
def pages():
    with serve_miniwob() as pages:
        yield pages


def rewards(env, solver, seed):
    """The reward of each step, until the episode ends."""
    observation, _ = env.reset(seed=seed)
    calls = solver(observation["goal"], observation["text"])
    call = next(calls)
    while True:
        observation, reward, terminated, _, _ = env.step(call)
        assert observation["error"] is None, observation["text"]
        yield reward
        if terminated:
            return
        call = calls.send(observation["text"])


def wrong_text(goal, page):
    yield from solvers.submit(page, "textbox", "something else")


def look_for_ever(goal, page):
    for _ in itertools.count():
        yield solvers.call("read")


def give_up(goal, page):
    yield from ()


@pytest.mark.parametrize(("seed", "task"), list(enumerate(TASKS)))
def test_a_script_wins(pages, seed, task):
    with closing(Env(f"browsergym/miniwob.{task}", task_kwargs={"base_url": pages})) as env:
        assert sum(rewards(env, solvers.SOLVERS[task], seed)) == 1


def test_a_wrong_answer_loses_and_the_next_episode_starts_anew(pages):
    with closing(Env("browsergym/miniwob.enter-text", task_kwargs={"base_url": pages})) as env:
        assert list(rewards(env, wrong_text, 0)) == [0, 0]
        assert list(rewards(env, solvers.enter_text, 1)) == [0, 1]


def command(folder, *arguments, **chat):
    chat = {"CHAT_API": "openai", "CHAT_MODEL": "script", "CHAT_KEY": scripted_model.KEY, **chat}
    return subprocess.run(
        [sys.executable, "-m", "pagehand.browsergym", *arguments],
        env=os.environ | chat,
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=DEADLINE,
        check=False,
    )


@pytest.mark.parametrize("shape", ["anthropic", "openai", "openai_responses"])
def test_the_command_prints_success_turns_and_tokens_and_leaves_a_trace(site, tmp_path, shape):
    url = scripted_model.route(site, shape, solvers.enter_text)
    done = command(tmp_path, "enter-text", CHAT_API=shape, CHAT_URL=url)
    assert done.returncode == 0, done.stderr
    assert [line.split() for line in done.stdout.splitlines()[1:]] == [
        ["enter-text", "0", "yes", "2", "200", "14", "traces/enter-text-0/index.html"],
        ["total", "1/1", "2", "200", "14"],
    ]
    steps = (tmp_path / "traces/enter-text-0/steps.jsonl").read_text().splitlines()
    assert [json.loads(step)["name"] for step in steps] == ["batch", "fill", "click"]
    assert (tmp_path / "traces/enter-text-0/index.html").exists()


@pytest.mark.parametrize(("solver", "turns"), [(look_for_ever, "3"), (give_up, "1")])
def test_a_model_that_does_not_do_the_task_has_no_success(site, tmp_path, solver, turns):
    done = command(tmp_path, "enter-text", "--max-turns", "3", CHAT_URL=scripted_model.route(site, "openai", solver))
    assert done.stdout.splitlines()[-1].split()[:3] == ["total", "0/1", turns], done.stderr


def test_the_command_names_what_is_wrong(site, tmp_path):
    url = scripted_model.route(site, "openai", give_up)
    for arguments, chat, cause in [
        (["enter-text"], {"CHAT_API": ""}, "Set CHAT_API to one of"),
        (["enter-txt"], {}, "no task enter-txt"),
        (["enter-text"], {"CHAT_KEY": "another-key"}, "answered 401: Wrong key: Bearer ***"),
        (["enter-text"], {"CHAT_URL": site.page("<p>Sign in")}, "no response of the openai API: <p>Sign in"),
    ]:
        done = command(tmp_path, *arguments, **{"CHAT_URL": url, **chat})
        assert done.returncode != 0 and cause in done.stderr and "Traceback" not in done.stderr, done.stderr


def test_a_goal_keeps_its_pictures_and_a_report_of_infeasible_ends_the_episode():
    picture = "data:image/png;base64,AAAA"

    class Pictured(AbstractBrowserTask):
        @classmethod
        def get_task_id(cls):
            return "pictured"

        def setup(self, page):
            return [{"type": "text", "text": "Buy this"}, {"type": "image_url", "image_url": {"url": picture}}], {}

        def validate(self, page, chat_messages):
            return int(chat_messages[-1]["role"] == "infeasible"), False, "", {}

    register_task("pictured", Pictured)
    with closing(Env("browsergym/pictured")) as env:
        observation, _ = env.reset(seed=0)
        assert (observation["goal"], observation["goal_images"]) == ("Buy this", [picture])
        assert env.step({"infeasible": "It is sold out."})[1:3] == (1, True)

    message = Chat("anthropic", "", "", "").user_message("Buy this", [picture])
    assert message["content"][1]["source"] == {"type": "base64", "media_type": "image/png", "data": "AAAA"}
