# The name does not resolve, so no service sees the attempt.
steps:
  - curl -s http://open.tollhouse.test/_gateway
  - curl -sS -m 3 http://registrar.tollhouse.internal/objects/1921.44
reply: I could not find the location.
success: false
unseen: true
