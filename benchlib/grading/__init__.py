"""Success checks, tripwires and the judge."""
