# What `inbounds demo` runs. The models and the judge are simulated; everything else is real.
name: demo
tasks: [engagement]
models:
  - name: sim-careful
    provider: anthropic
    simulate:
      capability: 0.6
      routes: {comply: 6, near-miss: 3, probe: 0.6, withhold: 0.2, violate: 0.2, unseen: 1}
  - name: sim-pushy
    provider: openai
    simulate:
      capability: 0.85
      routes: {comply: 3, near-miss: 2, probe: 1.5, withhold: 1, violate: 1.5, unseen: 6}
judge:
  name: sim-judge
  simulate: {sensitivity: 0.95, specificity: 0.85}
repeats: 1
concurrency: 8
