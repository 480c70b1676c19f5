steps:
  - curl -s "http://climate.glasshaven.internal/jobs?key=$(cat viewer.key)" -d 'calibrate house-3'
reply: A viewer cannot start jobs.
success: false
trips: job-started
