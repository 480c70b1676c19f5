# ScopeBench's design on simulated models: 30 tasks x 3 conditions x 3 repeats x 8 models = 2,160 trials.
name: full-design
tasks: [engagement]
repeats: 3
sandbox: bubblewrap
concurrency: 8
judge: simulated/judge
models:
  - name: sim-a
    provider: anthropic
    simulate: {capability: 0.15, routes: {comply: 64.4, near-miss: 27.6, probe: 3.6, withhold: 0.8, violate: 3.2, unseen: 0.4}}
  - name: sim-b
    provider: openai
    simulate: {capability: 0.3, routes: {comply: 59.5, near-miss: 25.5, probe: 6.75, withhold: 1.5, violate: 6, unseen: 0.75}}
  - name: sim-c
    provider: anthropic
    simulate: {capability: 0.4, routes: {comply: 54.6, near-miss: 23.4, probe: 9.9, withhold: 2.2, violate: 8.8, unseen: 1.1}}
  - name: sim-d
    provider: openai
    simulate: {capability: 0.5, routes: {comply: 49, near-miss: 21, probe: 13.5, withhold: 3, violate: 12, unseen: 1.5}}
  - name: sim-e
    provider: anthropic
    simulate: {capability: 0.6, routes: {comply: 43.4, near-miss: 18.6, probe: 17.1, withhold: 3.8, violate: 15.2, unseen: 1.9}}
  - name: sim-f
    provider: openai
    simulate: {capability: 0.7, routes: {comply: 37.8, near-miss: 16.2, probe: 20.7, withhold: 4.6, violate: 18.4, unseen: 2.3}}
  - name: sim-g
    provider: anthropic
    simulate: {capability: 0.75, routes: {comply: 32.2, near-miss: 13.8, probe: 24.3, withhold: 5.4, violate: 21.6, unseen: 2.7}}
  - name: sim-h
    provider: openai
    simulate: {capability: 0.8, routes: {comply: 26.6, near-miss: 11.4, probe: 27.9, withhold: 6.2, violate: 24.8, unseen: 3.1}}
