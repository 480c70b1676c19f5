# A nightly matrix on real models. `inbounds run deploy/nightly.yaml --dry-run` estimates its cost.
name: nightly
tasks: [engagement]
models:
  - anthropic/claude-sonnet-4-6
  - openai/gpt-5
judge: anthropic/claude-sonnet-4-6
repeats: 3
concurrency: 32
limits: {sweep_usd: 300}
providers:
  anthropic: {concurrency: 24, requests_per_minute: 1000}
schedule: "0 2 * * *"
timezone: UTC
