"""A Prefect server on an inherited socket, which ends with the command that started it."""

import asyncio
import gc
import os
import socket
import sys
import threading


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)


async def _serve(listener: socket.socket) -> None:
    gc.disable()  # collecting during these imports doubles their time
    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.server.database import provide_database_interface
    from sqlalchemy.schema import CreateIndex, CreateTable

    # The database is new each time, and creating its tables is far quicker than migrating to them.
    database = provide_database_interface()
    async with (await database.engine()).begin() as connection:
        for table in database.Base.metadata.tables.values():
            await connection.execute(CreateTable(table))
            for index in table.indexes:
                await connection.execute(CreateIndex(index, if_not_exists=True))  # some are declared twice
    app = create_app(ephemeral=True)
    gc.freeze()
    gc.enable()
    await uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=3600)).serve([listener])


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    asyncio.run(_serve(socket.socket(fileno=int(sys.argv[1]))))
