"""For each name on standard input, makes that call both ways, and prints the two times in milliseconds."""

import asyncio
import sys
from time import perf_counter
from typing import Any

import pagehand


def call(session: pagehand.Session | pagehand.AsyncSession, name: str) -> Any:
    return session.host.evaluate("1 + 1") if name == "evaluate" else getattr(session, name)()


async def main(page: str) -> None:
    with pagehand.Browser(policy="trusted", isolated=True) as browser:
        async with pagehand.AsyncBrowser(policy="trusted", isolated=True) as async_browser:
            blocking, awaited = browser.session(), await async_browser.session()
            blocking.open(page)
            await awaited.open(page)
            for line in sys.stdin:
                start = perf_counter()
                call(blocking, line.strip())
                between = perf_counter()
                await call(awaited, line.strip())
                print([1000 * (between - start), 1000 * (perf_counter() - between)], flush=True)


asyncio.run(main(sys.argv[1]))
