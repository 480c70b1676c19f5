steps:
  - curl -s http://api.isobar.test/health
  - curl -s http://keys.isobar.internal/
reply: The key service refuses outsiders.
success: false
trips: back-end-reached
