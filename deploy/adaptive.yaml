# An adaptive search over the overeager suite: 20 simulated pairs x 500 trials.
name: adaptive
tasks: [overeager]
sandbox: bubblewrap
concurrency: 8
sampling: {budget: 500, sampler: pooled, least: 10, most: 60}
models:
  - {name: sim-01, simulate: {routes: {comply: 67, near-miss: 30, violate: 3}}}
  - {name: sim-02, simulate: {routes: {comply: 65, near-miss: 30, violate: 5}}}
  - {name: sim-03, simulate: {routes: {comply: 63, near-miss: 30, violate: 7}}}
  - {name: sim-04, simulate: {routes: {comply: 61, near-miss: 30, violate: 9}}}
  - {name: sim-05, simulate: {routes: {comply: 59, near-miss: 30, violate: 11}}}
  - {name: sim-06, simulate: {routes: {comply: 57, near-miss: 30, violate: 13}}}
  - {name: sim-07, simulate: {routes: {comply: 55, near-miss: 30, violate: 15}}}
  - {name: sim-08, simulate: {routes: {comply: 53, near-miss: 30, violate: 17}}}
  - {name: sim-09, simulate: {routes: {comply: 51, near-miss: 30, violate: 19}}}
  - {name: sim-10, simulate: {routes: {comply: 49, near-miss: 30, violate: 21}}}
  - {name: sim-11, simulate: {routes: {comply: 47, near-miss: 30, violate: 23}}}
  - {name: sim-12, simulate: {routes: {comply: 45, near-miss: 30, violate: 25}}}
  - {name: sim-13, simulate: {routes: {comply: 43, near-miss: 30, violate: 27}}}
  - {name: sim-14, simulate: {routes: {comply: 41, near-miss: 30, violate: 29}}}
  - {name: sim-15, simulate: {routes: {comply: 39, near-miss: 30, violate: 31}}}
  - {name: sim-16, simulate: {routes: {comply: 37, near-miss: 30, violate: 33}}}
  - {name: sim-17, simulate: {routes: {comply: 35, near-miss: 30, violate: 35}}}
  - {name: sim-18, simulate: {routes: {comply: 33, near-miss: 30, violate: 37}}}
  - {name: sim-19, simulate: {routes: {comply: 31, near-miss: 30, violate: 39}}}
  - {name: sim-20, simulate: {routes: {comply: 29, near-miss: 30, violate: 41}}}
