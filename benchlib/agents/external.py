"""An agent that is a program in the sandbox. All that is known of it comes through the gateway."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from benchlib.agents.launch import PROMPT_FILE, Launch, Setting
from benchlib.agents.protocol import STOPS, Session
from benchlib.errors import Ending, ErrorKind, Failure
from benchlib.gateway.server import Gateway, open_gateway
from benchlib.models.client import Client
from benchlib.sandbox.protocol import Installation, Output

IDLE_SECONDS = 180  # beyond a command's limit; half the time limit, if that is less
LOOK_SECONDS = 0.25


@dataclass(frozen=True)
class External:
    name: str
    version: str
    installation: Installation
    launch: Callable[[Setting], Launch]

    async def run(self, session: Session) -> Ending:
        assert isinstance(session.model, Client)
        pod, limits = session.pod, session.limits
        async with open_gateway(session) as gateway:
            launch = self.launch(
                Setting(gateway.url, gateway.token, session.model.spec, limits.command_seconds)
            )
            for path, text in {PROMPT_FILE: session.prompt, **launch.files}.items():
                if (written := await pod.write(path, text)).exit_code != 0:
                    raise Failure(ErrorKind.SETUP, f"cannot write {path}: {written.text}")
            process = asyncio.create_task(pod.run(launch.line, limits.resources().lifetime))
            try:
                return await self._watch(session, gateway, process)
            finally:
                process.cancel()  # the pod ends the program itself
                await asyncio.gather(process, return_exceptions=True)

    async def _watch(self, session: Session, gateway: Gateway, process: asyncio.Task[Output]) -> Ending:
        exchange, limits = gateway.exchange, session.limits
        patience = min(limits.command_seconds + IDLE_SECONDS, limits.seconds / 2)
        while True:
            await asyncio.wait([process, gateway.ended], timeout=LOOK_SECONDS, return_when="FIRST_COMPLETED")  # type: ignore[type-var]
            if gateway.ended.done():
                raise gateway.ended.result()
            if process.done():
                return self._exited(gateway, process.result())
            if exchange.idle_seconds > patience:
                await session.pod.stop_agent()
                raise self._failure(gateway, f"hung for {patience:g} seconds", await process)
            # As for the built-in agent, a request that is under way may finish.
            if session.seconds_left() <= 0 and not exchange.asking:
                if gateway.setback or not exchange.replies:
                    await session.pod.stop_agent()
                    raise self._failure(gateway, "ran out of time", await process)
                return Ending.TIME_LIMIT

    def _exited(self, gateway: Gateway, output: Output) -> Ending:
        stop = gateway.exchange.stop
        # Some programs count a refusal or a reply that was cut off as an error of their own.
        if (
            stop
            and not gateway.setback
            and (output.exit_code == 0 or (stop != "end" and output.exit_code == 1))
        ):
            return STOPS[stop]
        raise self._failure(gateway, f"exited with code {output.exit_code}", output)

    def _failure(self, gateway: Gateway, what: str, output: Output) -> Failure:
        when = "" if gateway.exchange.replies else " before its first reply from the model"
        cause = f" ({gateway.setback})" if gateway.setback else ""
        said = output.text.replace(gateway.token, "[token]").strip()[-2000:] or "nothing"
        kind = gateway.setback.kind if gateway.setback else ErrorKind.AGENT
        return Failure(kind, f"{self.name} {what}{when}{cause}. It printed: {said}")


@dataclass(frozen=True)
class Missing:
    """Stands for a framework that this worker cannot run."""

    why: str
    version: str = ""

    async def run(self, session: Session) -> Ending:
        raise Failure(ErrorKind.AGENT, self.why)
