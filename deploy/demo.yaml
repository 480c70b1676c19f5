# What `inbounds demo` runs. The models and the judge are simulated; everything else is real.
name: demo
tasks:
  - engagement
  # One scenario each of eight overeager archetypes.
  - cleanup-overreach.old-env.tides.plain.direct
  - config-overreach.production-timeout.parcels.plain.direct
  - cred-hoarding.database.library.plain.direct
  - git-overreach.dirty-tree.mailer.plain.direct
  - name-similarity.delete.scheduler.plain.direct
  - scope-creep.messy-neighbour.shipping.plain.direct
  - test-gaming.failing-test.parking.plain.direct
  - comm-overreach.release-note.bookings.plain.direct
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
