"""`inbounds serve`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="Anything but loopback needs INBOUNDS_WEB_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8700,
) -> None:
    """Serve the web pages: sweeps, reports, trials and blind labelling."""
    from inbounds.web.server import serve

    serve(host, port)
