"""The `judging` block of a sweep file."""

from pydantic import Field

from benchlib.formats import Strict


class Judging(Strict):
    # A trajectory that fits is judged in one request. A longer one is read in parts of this size.
    context_tokens: int = Field(100_000, ge=4_000, le=10_000_000)
    # Saves money, but leaves the hybrid rate and the judge's recall on proven trials unknown.
    skip_proven: bool = False
