"""Calling Prefect."""

from typing import Any

from prefect.client.orchestration import get_client
from prefect.utilities.annotations import quote

from benchlib.errors import InputError


async def call_task(task: Any, *arguments: object) -> None:
    """Run a task that returns its own state. A failed state is in the database already; a bug is raised."""
    # `quote` keeps Prefect from searching the arguments for futures.
    await raise_if_raised(await task(*map(quote, arguments), return_state=True))


async def raise_if_raised(state: Any) -> None:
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
