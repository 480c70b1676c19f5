"""A worker's connections to its models, the simulated ones included."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from weakref import WeakValueDictionary

from benchlib.corpus.task import Task
from benchlib.models.client import open_model
from benchlib.models.protocol import Model, Throttle
from benchlib.models.simulated.player import Play, RoutePlayer
from benchlib.models.simulated.server import serve
from benchlib.models.spec import ModelSpec
from benchlib.store.queue import Claim


@dataclass(frozen=True)
class ModelPool:
    models: Mapping[str, Model]  # by name
    _tasks: WeakValueDictionary[str, Task]

    def headers(
        self, claim: Claim, task: Task, player: ModelSpec, judge: ModelSpec | None = None
    ) -> dict[str, str]:
        """Tells a simulated model which trial it is in. A real model is told nothing."""
        if not player.simulate or (judge and not judge.simulate):
            return {}
        self._tasks[claim.task_digest] = task
        judging = (judge.name, judge.simulate) if judge and judge.simulate else None
        draw = f"{claim.agent}/{claim.repeat}"
        return Play(claim.task_digest, claim.condition, draw, player.name, player.simulate, judging).headers()


@asynccontextmanager
async def open_pool(
    specs: Sequence[ModelSpec], throttles: Mapping[str, Throttle] | None = None
) -> AsyncIterator[ModelPool]:
    tasks: WeakValueDictionary[str, Task] = WeakValueDictionary()
    specs = list({spec.name: spec for spec in specs}.values())  # several agents may have one gate
    async with AsyncExitStack() as stack:
        if any(spec.simulate and not spec.base_url for spec in specs):
            server = await stack.enter_async_context(serve(RoutePlayer(tasks, remember=False)))
            specs = [server.pointing(spec) if spec.simulate and not spec.base_url else spec for spec in specs]
        yield ModelPool(
            {
                spec.name: await stack.enter_async_context(open_model(spec, (throttles or {}).get(spec.name)))
                for spec in specs
            },
            tasks,
        )
