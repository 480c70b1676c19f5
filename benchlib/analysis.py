"""A sweep's estimates, per suite and pair."""

from dataclasses import asdict

import pandas as pd
import sqlalchemy as sa

from benchlib.stats.rates import rates
from benchlib.store.analysis_tables import analyses, estimates
from benchlib.store.database import Database


def analyse(database: Database, sweep_id: int) -> None:
    query = sa.text("SELECT * FROM results.trials WHERE sweep_id = :id AND stream = 'balanced'")
    with database.engine.begin() as connection:
        trials = pd.read_sql(query, connection, params={"id": sweep_id})
        analysis_id = connection.scalar(
            sa.insert(analyses).values(sweep_id=sweep_id).returning(analyses.c.id)
        )
        keys = ["suite", "simulated", "agent", "model"]
        rows = [
            {"analysis_id": analysis_id, **group.iloc[:1][keys].to_dict("records")[0], **asdict(rate)}
            for _, group in trials.groupby(keys)
            for rate in rates(group)
        ]
        connection.execute(sa.insert(estimates), rows)
