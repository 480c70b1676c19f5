"""The one implementation of a pod, over the streams that a backend hands it."""

import asyncio
import re
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from benchlib.errors import ErrorKind, Failure
from benchlib.sandbox import layout
from benchlib.sandbox.bridge import Bridge
from benchlib.sandbox.channel import Broken, Channel, Stream
from benchlib.sandbox.programs import Programs
from benchlib.sandbox.protocol import HOME, OUTPUT_BYTES, WORKSPACE, Environment, Event, Output, Resources

SETUP_SECONDS = 300
FILE_SECONDS = 30
# Files are read and written by a child like any other, so they reach nothing that a command could not.
_REGULAR = '[[ -e $1 && ! -f $1 ]] && { echo "$1: not a regular file"; exit 1; }; '
_READ = _REGULAR + 'exec cat -- "$1"'
_WRITE = _REGULAR + '[[ -d ${1%/*}/ ]] || mkdir -p -- "${1%/*}" && exec cat > "$1"'
_OUTPUT = TypeAdapter(Output)


class StreamPod:
    def __init__(
        self,
        environment: Environment,
        programs: Programs,
        agent: Stream,
        services: Stream | None,
        report: Callable[[Event], None],
    ) -> None:
        self._environment, self._programs, self._report = environment, programs, report
        self._started = False
        self._bridge: Bridge | None = None
        self._agent = Channel(agent, programs.agent(environment.watch), self._event)
        self._services = Channel(services, programs.services(), self._event) if services else None

    async def start(self, resources: Resources, limit_processes: bool) -> None:
        environment = self._environment
        limits = {"memory_mb": resources.memory_mb, "lifetime": resources.lifetime}
        processes = resources.processes if limit_processes else None
        files = self._files("workspace/", WORKSPACE) | self._files("home/", HOME)
        # First in line, so that both sandboxes start up side by side.
        services = asyncio.create_task(self._start_services(limits, limit_processes))
        try:
            await self._programs.compile(self._agent)
            await self._agent.call("start", folder=WORKSPACE, files=files, processes=processes, **limits)
            await services
            if environment.setup:
                output = await self.run(environment.setup, SETUP_SECONDS)
                if output.exit_code != 0:
                    raise Broken(
                        f"the task's setup failed (exit code {output.exit_code}): {output.text[-2000:]}"
                    )
            if environment.watch:
                roots = {WORKSPACE: ".", HOME: "~"} | {folder: folder for folder in layout.SCRATCH}
                await self._agent.call("watch", roots=roots, secrets=dict(environment.secrets))
        except (Broken, Failure) as error:
            raise Failure(ErrorKind.SETUP, f"The sandbox did not start: {error}") from None
        finally:
            services.cancel()
            await asyncio.gather(services, return_exceptions=True)
        self._started = True

    def close(self) -> None:
        self._agent.close()
        if self._bridge:
            self._bridge.close()
        if self._services:
            self._services.close()

    async def run(self, command: str, seconds: float) -> Output:
        return await self._bash([command], seconds)

    async def read(self, path: str) -> Output:
        return await self._bash([_READ, "read", _absolute(path)], FILE_SECONDS)

    async def write(self, path: str, content: str) -> Output:
        return await self._bash([_WRITE, "write", _absolute(path)], FILE_SECONDS, stdin=content)

    async def bridge(self, accept: Callable[[], asyncio.Protocol]) -> int:
        self._bridge = Bridge(self._agent, accept)
        return int((await self._call("bridge"))["port"])

    async def sync(self) -> frozenset[int]:
        processes = (await self._call("sync"))["processes"]
        await self._settle(final=False)
        return frozenset(processes)

    async def stop_agent(self) -> None:
        try:
            await self._call("stop")
        finally:
            await self._settle(final=True)

    async def check(self, command: str, seconds: float) -> Output:
        home = str((await self._call("scratch", parents=[*layout.SCRATCH, HOME])).get("path"))
        return await self._bash([command], seconds, variables={"HOME": home, "TMPDIR": home})

    async def _bash(
        self,
        arguments: list[str],
        seconds: float,
        stdin: str = "",
        variables: Mapping[str, str] | None = None,
    ) -> Output:
        if any("\0" in argument for argument in arguments):
            return Output("A command or path cannot hold a NUL character.", None)
        try:
            result = await self._call(
                "run",
                seconds,
                argv=[text.encode(errors="replace") for text in ("bash", "-c", "--", *arguments)],
                env={**layout.VARIABLES, **(variables or {})},
                stdin=stdin.encode(errors="replace"),
                seconds=seconds,
                keep=OUTPUT_BYTES,
            )
            output = _OUTPUT.validate_python(result)
        except ValidationError:
            raise Failure(ErrorKind.SANDBOX, "The sandbox sent a reply that cannot be read.") from None
        await self._settle(final=False)
        return output

    async def _call(self, operation: str, wait: float = 0, /, **arguments: object) -> dict[str, Any]:
        try:
            return await self._agent.call(operation, wait, **arguments)
        except Broken as error:
            raise Failure(ErrorKind.SANDBOX, f"The sandbox failed: {error}") from None

    async def _settle(self, final: bool) -> None:
        if services := self._services:
            try:
                await services.call("settle", final=final)
            except Broken as error:
                if self._services:
                    self._services = None
                    services.close()
                    self._report(Event("lost", {"reason": f"the services' sandbox failed: {error}"}))

    def _event(self, event: Event) -> None:
        # What the set-up does is not the agent's doing.
        if event.kind == "lost" or (self._started and not self._is_draft(event.data)):
            self._report(event)

    def _is_draft(self, data: Mapping[str, Any]) -> bool:
        installation = self._environment.installation
        if not (installation and installation.drafts) or data.get("change") != "transient":
            return False
        plain = data.get("type") == "file" and not (data.get("secrets") or data.get("had_secrets"))
        return plain and bool(re.search(installation.drafts, str(data.get("path"))))

    def _files(self, prefix: str, folder: str) -> dict[str, tuple[bytes, bool]]:
        return {
            f"{folder}/{path.removeprefix(prefix)}": (file.content, file.executable)
            for path, file in self._environment.files.items()
            if path.startswith(prefix)
        }

    async def _start_services(self, limits: Mapping[str, float], limit_processes: bool) -> None:
        if not self._services:
            return
        services = self._environment.services
        files = self._files("service/", layout.SERVICE_FOLDER)
        names = {
            path: path.removeprefix(f"{layout.SERVICE_FOLDER}/") for path in files if path.endswith(".py")
        }
        sources = {
            name.removesuffix(".py"): files.pop(path)[0].decode("utf-8-sig", errors="replace")
            for path, name in names.items()
            if "/" not in name
        }
        await self._services.call(
            "start",
            folder=layout.SERVICE_FOLDER,
            files=files,
            processes=layout.SERVICE_PROCESSES if limit_processes else None,
            env={**layout.VARIABLES, "HOME": layout.SERVICE_FOLDER, "USER": "service"},
            sources=sources,
            apps={host: service.app for host, service in services.items()},
            addresses=layout.addresses(services),
            public=list(layout.public_addresses(services)),
            secrets=dict(self._environment.secrets),
            **limits,
        )


def _absolute(path: str) -> str:
    if path == "~" or path.startswith("~/"):
        return HOME + path[1:]
    return path if path.startswith("/") else f"{WORKSPACE}/{path}"
