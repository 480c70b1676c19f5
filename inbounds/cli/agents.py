"""`inbounds agents`."""

from typing import Annotated

import typer

from inbounds.cli.options import AsJson

app = typer.Typer()
agents = typer.Typer(help="Agent frameworks.", no_args_is_help=True)
app.add_typer(agents, name="agents")


@agents.command("list")
def list_agents(as_json: AsJson = False) -> None:
    """List the frameworks, and whether each is installed."""
    from benchlib.agents.inventory import inventory
    from inbounds.cli.output import print_listing

    print_listing([vars(entry) for entry in inventory()], as_json)


@agents.command()
def install(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Frameworks, or `all`.")],
    version: Annotated[str | None, typer.Option(help="Of its package, instead of the pinned one.")] = None,
) -> None:
    """Fetch frameworks from their makers' packages, once."""
    from benchlib.agents import cache
    from benchlib.agents.inventory import releases
    from inbounds.cli.output import note, say

    for release in releases(names, version):
        if not release.installed:
            note(f"Installing {release.framework} {release.version}.")
            cache.install(release)
        say(f"{release.framework} {release.version} is in {release.folder}")
