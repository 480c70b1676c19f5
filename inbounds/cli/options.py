"""Arguments that many commands share."""

from typing import Annotated

import typer

SweepName = Annotated[str, typer.Argument(metavar="SWEEP", help="A sweep's name (its latest run) or id.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
