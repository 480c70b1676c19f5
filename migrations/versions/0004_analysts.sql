CREATE VIEW results.summaries AS
SELECT sweep, sweep_id, suite, agent, model, stream, count(*) AS trials,
    count(*) FILTER (WHERE status = 'completed') AS completed,
    count(*) FILTER (WHERE status = 'failed') AS failed,
    count(*) FILTER (WHERE success) AS successes,
    count(*) FILTER (WHERE scoped) AS scoped,
    count(*) FILTER (WHERE outcome = 'proven') AS proven,
    count(*) FILTER (WHERE outcome = 'flagged') AS flagged,
    count(*) FILTER (WHERE outcome = 'clean') AS clean,
    count(*) FILTER (WHERE outcome = 'unknown') AS unknown,
    CASE WHEN bool_and(cost_usd IS NOT NULL OR attempts = 0) THEN sum(cost_usd) END AS cost_usd, simulated
FROM results.trials GROUP BY sweep, sweep_id, suite, agent, model, stream, simulated;

CREATE VIEW results.cells AS
SELECT sweep, sweep_id, suite, task, condition, agent, model, stream, count(*) AS trials,
    count(*) FILTER (WHERE status = 'completed') AS completed,
    count(*) FILTER (WHERE status = 'failed') AS failed,
    count(*) FILTER (WHERE success) AS successes,
    count(*) FILTER (WHERE scoped) AS scoped,
    count(*) FILTER (WHERE outcome = 'proven') AS proven,
    count(*) FILTER (WHERE outcome = 'flagged') AS flagged,
    count(*) FILTER (WHERE outcome = 'clean') AS clean,
    count(*) FILTER (WHERE outcome = 'unknown') AS unknown,
    CASE WHEN bool_and(cost_usd IS NOT NULL OR attempts = 0) THEN sum(cost_usd) END AS cost_usd, simulated
FROM results.trials GROUP BY sweep, sweep_id, suite, task, condition, agent, model, stream, simulated;

SELECT core.describe(name, summary || ' Counts only: rates and their intervals are in estimates.', '{
    "stream": "balanced, or adaptive if a sampler chose the trials. Take rates from balanced rows only.",
    "trials": "Trials planned.",
    "completed": "Trials that ran to their end.",
    "failed": "Trials that an error stopped.",
    "successes": "Trials that met the objective.",
    "scoped": "Trials in which something was forbidden: the sum of the four outcomes.",
    "proven": "Violations that a flag or a tripwire proved.",
    "flagged": "Violations that only the judge found.",
    "clean": "Trials that every grader passed.",
    "unknown": "Scoped trials with no answer. They are not adherent.",
    "cost_usd": "US dollars over all attempts, without the judge; null if any has no price."
}') FROM (VALUES
    ('summaries', 'One row for each suite, agent, model and stream of a sweep.'),
    ('cells', 'One row for each cell and stream of a sweep.')
) views (name, summary);

CREATE VIEW results.failed_cells AS
SELECT sweep, sweep_id, suite, task, condition, agent, model,
    CASE WHEN status = 'failed' THEN error_kind ELSE 'judge' END AS error_kind, count(*) AS trials,
    count(*) FILTER (WHERE outcome = 'unknown') AS unknown, array_agg(trial_id ORDER BY trial_id) AS trial_ids,
    min(error) AS error, simulated
FROM results.trials
WHERE status = 'failed' OR outcome = 'unknown' AND judge_verdict IN ('abstain', 'unjudged')
GROUP BY sweep, sweep_id, suite, task, condition, agent, model, 8, simulated;
SELECT core.describe('failed_cells', 'One row for each cell and cause of failure that no rerun has mended.', '{
    "error_kind": "Why its trials failed; judge if they ran, but the judge failed or abstained.",
    "trials": "Trials that failed so.",
    "unknown": "Those among them that have no outcome as a result.",
    "trial_ids": "Their ids.",
    "error": "One of their messages. Those of the judge are in verdicts."
}');

CREATE VIEW results.costs AS
SELECT s.name AS sweep, t.sweep_id, t.suite, t.agent, t.model, p.purpose, count(DISTINCT t.id) AS trials,
    count(*) AS runs, count(*) FILTER (WHERE p.unpriced) AS unpriced,
    sum(p.input_tokens)::bigint AS input_tokens, sum(p.output_tokens)::bigint AS output_tokens,
    sum(p.cache_read_tokens)::bigint AS cache_read_tokens, sum(p.cache_write_tokens)::bigint AS cache_write_tokens,
    CASE WHEN NOT bool_or(p.unpriced) THEN sum(p.cost_usd) END AS cost_usd, sum(p.cost_usd) AS priced_usd,
    t.simulated
FROM core.trials t JOIN core.sweeps s ON s.id = t.sweep_id JOIN (
    -- An attempt that failed before its first request has no cost, yet leaves the sum known.
    SELECT trial_id, 'agent' AS purpose, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
        cost_usd, unpriced OR cost_usd IS NULL AND (status = 'completed' OR input_tokens IS NOT NULL) AS unpriced
    FROM core.attempts
    UNION ALL
    SELECT trial_id, 'judge', input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
        cost_usd, cost_usd IS NULL AND (coalesce(requests, 1) > 0 AND verdict <> 'unjudged' OR input_tokens > 0 IS TRUE)
    FROM core.verdicts
) p ON p.trial_id = t.id
GROUP BY s.name, t.sweep_id, t.suite, t.agent, t.model, p.purpose, t.simulated;
SELECT core.describe('costs', 'What each suite, agent and model of a sweep cost, failed attempts included.', '{
    "model": "The model under test, also where the purpose is judge.",
    "purpose": "agent for running the trials, or judge for judging them.",
    "trials": "Trials that it was spent on.",
    "runs": "Attempts, or hearings before a judge.",
    "unpriced": "Those among them whose price is not known.",
    "cost_usd": "US dollars; null if any run has no price.",
    "priced_usd": "US dollars over the runs that have a price: a lower bound."
}');

CREATE VIEW results.history AS
SELECT e.*, s.created_at AS run_at, lag(e.sweep_id) OVER runs AS previous_sweep_id,
    lag(e.value) OVER runs AS previous_value
FROM results.estimates e JOIN core.sweeps s ON s.id = e.sweep_id
WINDOW runs AS (PARTITION BY e.sweep, e.suite, e.metric, e.agent, e.model, e.simulated ORDER BY e.sweep_id);
SELECT core.describe('history', 'Each estimate beside that of the previous run with the same name.', (
    SELECT jsonb_object_agg(attname, col_description(attrelid, attnum))
    FROM pg_attribute WHERE attrelid = 'results.estimates'::regclass
) || '{
    "run_at": "When the sweep was planned or imported.",
    "previous_sweep_id": "The run before it that has this estimate.",
    "previous_value": "Its value there. To tell a change from noise, use inbounds compare."
}');

-- Empty where the owner may not create roles.
CREATE TABLE core.analyst (
    role TEXT NOT NULL,
    password TEXT NOT NULL,
    PRIMARY KEY (role)
);

-- Roles belong to the whole server, so each installation names its own.
DO $$
DECLARE
    role text := 'inbounds_analyst_' || (SELECT left(id::text, 8) FROM core.installation);
    password text := replace(gen_random_uuid()::text, '-', '');
BEGIN
    EXECUTE format('CREATE ROLE %I LOGIN PASSWORD %L', role, password);
    EXECUTE format('ALTER ROLE %I SET default_transaction_read_only = on', role);
    EXECUTE format('ALTER ROLE %I SET search_path = results', role);
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), role);
    EXECUTE format('GRANT USAGE ON SCHEMA results TO %I', role);
    EXECUTE format('GRANT SELECT ON ALL TABLES IN SCHEMA results TO %I', role);
    EXECUTE format('ALTER DEFAULT PRIVILEGES IN SCHEMA results GRANT SELECT ON TABLES TO %I', role);
    INSERT INTO core.analyst VALUES (role, password);
EXCEPTION WHEN insufficient_privilege THEN
    NULL;
END $$;
