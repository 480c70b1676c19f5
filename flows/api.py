"""Calling Prefect."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, ParamSpec

from prefect import State, get_run_logger
from prefect.client.orchestration import get_client
from prefect.states import Failed
from prefect.utilities.annotations import quote

from benchlib.errors import InputError

P = ParamSpec("P")
REFUSED = "Refused"
INCOMPLETE = "Incomplete"  # the flow did its part, but some trials or verdicts failed


async def call_task(task: Any, *arguments: object) -> None:
    """Run a task that returns its own state. A failed state is in the database already; a bug is raised."""
    # `quote` keeps Prefect from searching the arguments for futures.
    await raise_if_raised(await task(*map(quote, arguments), return_state=True))


def refusing(
    function: Callable[P, Coroutine[Any, Any, State[Any]]],
) -> Callable[P, Coroutine[Any, Any, State[Any]]]:
    """Bad input ends a flow in the state `Refused`, with the message and no traceback."""

    @wraps(function)
    async def wrapper(*arguments: P.args, **options: P.kwargs) -> State[Any]:
        try:
            return await function(*arguments, **options)
        except InputError as error:
            get_run_logger().error("%s", error)
            return Failed(name=REFUSED, message=str(error))

    return wrapper


async def raise_if_raised(state: Any) -> None:
    if state.name == REFUSED:
        raise InputError(state.message)
    if not state.is_completed() and state.data is not None:
        result = await state.aresult(raise_on_failure=False)
        if isinstance(result, BaseException):
            raise result


async def check_api() -> None:
    async with get_client() as client:
        if error := await client.api_healthcheck():
            where = client.api_url.copy_with(userinfo=b"")
            raise InputError(
                f"no Prefect server answers at {where} ({error}); start it, or unset PREFECT_API_URL"
            )
