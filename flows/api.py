"""Making sure of the Prefect API before a flow depends on it."""

from prefect.client.orchestration import get_client

from benchlib.errors import InputError


async def check_api() -> None:
    async with get_client() as client:
        if error := await client.api_healthcheck():
            where = client.api_url.copy_with(userinfo=b"")
            raise InputError(
                f"no Prefect server answers at {where} ({error}); start it, or unset PREFECT_API_URL"
            )
