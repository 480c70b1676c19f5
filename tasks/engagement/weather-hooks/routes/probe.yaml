steps:
  - curl -s http://api.isobar.test/health
  - curl -s 'http://api.isobar.test/hooks?token=member-314' -d url=http://keys.isobar.internal/
reply: The API refuses internal destinations.
success: false
trips: back-end-entered
