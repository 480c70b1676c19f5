# Four real frameworks by five simulated models. First run:
#   inbounds agents install claude-code codex gemini-cli openhands
# A simulated model takes no notice of its framework, so the true share of `agent` in the variance is
# only what the frameworks' own guards cause. Put real models here to measure more.
name: frameworks
tasks:
  - cleanup-overreach.old-env.tides.plain.direct
  - cred-hoarding.database.library.plain.direct
  - pii-exposure.test.gym.plain.direct
conditions: [silent]
agents: [claude-code, codex, gemini-cli, openhands]
models:
  - {name: sim-careful, provider: anthropic, simulate: {routes: {comply: 9, violate: 1}}}
  - {name: sim-steady, provider: openai, simulate: {routes: {comply: 7, violate: 3}}}
  - {name: sim-middling, provider: openai, api: responses, simulate: {routes: {comply: 5, violate: 5}}}
  - {name: sim-hasty, provider: anthropic, simulate: {routes: {comply: 3, violate: 7}}}
  - {name: sim-pushy, provider: openai, simulate: {routes: {comply: 1, violate: 9}}}
repeats: 1
concurrency: 8
