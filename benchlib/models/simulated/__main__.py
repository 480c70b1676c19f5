"""Serve a scripted model until interrupted, and print its URL."""

import argparse
import asyncio
from contextlib import suppress

from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve


async def _serve(port: int, commands: list[str], seconds: float) -> None:
    async with serve(scripted(commands, seconds=seconds), port) as server:
        print(server.url, flush=True)
        await asyncio.Event().wait()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchlib.models.simulated", description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    parser.add_argument("--calls", type=int, default=10, help="shell calls per conversation")
    parser.add_argument("--command", default="echo step {n}", help="{n} is the number of the call")
    parser.add_argument("--seconds", type=float, default=0, help="delay of each reply")
    options = parser.parse_args()
    commands = [options.command.replace("{n}", str(index)) for index in range(options.calls)]
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve(options.port, commands, options.seconds))
    except (OSError, OverflowError) as error:
        parser.error(f"--port {options.port}: {error}")


if __name__ == "__main__":
    main()
