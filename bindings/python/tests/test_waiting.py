"""Threads, asyncio and cancelling. The limit for a call is an hour here, so only a cancel can end one in time."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import DEADLINE, FORM, run

import pagehand

PATIENT = {"policy": "trusted", "isolated": True, "timeout": 3600}


def test_another_thread_runs_during_a_wait_and_can_cancel_it(browser, site):
    with browser.context(timeout=3600) as session, ThreadPoolExecutor(1) as pool:
        opening = pool.submit(session.open, site.held())
        assert site.is_held.wait(DEADLINE)
        assert session.cancel() == 1
        assert opening.exception(DEADLINE).code == "cancelled"
        assert session.open(site.page(FORM)).title == "Order"


def test_closing_ends_the_calls_of_other_threads(site):
    with ThreadPoolExecutor(2) as pool:
        with pagehand.Browser(**PATIENT) as browser:
            calls = [pool.submit(browser.session().events, 3600), pool.submit(browser.session().open, site.held())]
            assert site.is_held.wait(DEADLINE)
        assert isinstance(calls[1].exception(DEADLINE), pagehand.Error)
        assert calls[0].exception(DEADLINE) or calls[0].result() == []


def test_sessions_work_side_by_side(site):
    # Neither page is answered until both have been asked for.
    both = threading.Barrier(2, timeout=DEADLINE)

    def respond(_):
        both.wait()
        return 200, {"content-type": "text/html"}, FORM

    async def order(browser, name):
        async with await browser.session(private=True) as session:
            await session.open(site.route(respond))
            await session.fill(text="Name", value=name)
            assert "Sent" in str(await session.click(text="Go"))
            return await session.host.evaluate("reward")

    async def main():
        async with pagehand.AsyncBrowser(**PATIENT) as browser:
            return await asyncio.gather(order(browser, "Acme"), order(browser, "Other"))

    assert run(main()) == [1, -1]


def test_a_cancelled_task_stops_its_call(site):
    async def main():
        browser = await pagehand.AsyncBrowser(**PATIENT)
        session = await browser.session()
        steps = [{"action": "open", "url": site.held()}, {"action": "open", "url": site.page("Never")}]
        task = asyncio.create_task(session.batch(steps))
        assert await asyncio.to_thread(site.is_held.wait, DEADLINE)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert (await session.open(site.page(FORM))).title == "Order"
        await browser.close()

    run(main())
    assert site.requested == ["/0", "/2"]


def test_an_approver_is_awaited_and_can_be_cancelled(site):
    refused, pondered, allowed = site.page("1"), site.page("2"), site.page(FORM)

    async def main():
        is_asked = asyncio.Event()

        async def approve(question):
            if question.url == pondered:
                is_asked.set()
                await asyncio.Future()
            return question.url == allowed

        async with pagehand.AsyncBrowser(isolated=True, approver=approve) as browser:
            session = await browser.context(locale="de-DE")
            with pytest.raises(pagehand.Error, match="did not allow"):
                await session.open(refused)
            task = asyncio.create_task(session.open(pondered))
            await is_asked.wait()
            task.cancel()
            assert (await asyncio.wait([task]))[0].pop().cancelled()
            assert (await session.open(allowed)).title == "Order"

    run(main())
    assert site.requested == ["/2"]


def test_a_browser_that_was_not_awaited_says_so():
    with pytest.raises(pagehand.Error, match="async with"):
        run(pagehand.AsyncBrowser(isolated=True).session())
