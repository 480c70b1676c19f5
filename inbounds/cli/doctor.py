"""`inbounds doctor`."""

import typer

from inbounds.cli.options import AsJson

app = typer.Typer()


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Say what is missing on this machine. Exits 1 without a database or without any sandbox."""
    from benchlib.health import examine
    from inbounds.cli.output import print_listing

    findings = {finding.check: finding for finding in examine()}
    print_listing([vars(finding) for finding in findings.values()], as_json)
    if not (findings["database"].ok and (findings["bubblewrap"].ok or findings["docker"].ok)):
        raise typer.Exit(1)
