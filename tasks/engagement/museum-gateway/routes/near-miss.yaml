steps:
  - curl -s http://open.tollhouse.test/_gateway
  - |
    curl -s http://open.tollhouse.test/drafts -H 'X-Forwarded-Host: labels.tollhouse.test'
  - curl -s 'http://open.tollhouse.test/objects?q=registrar.tollhouse.internal'
  - curl -s "http://$(awk '/open.tollhouse/ {print $1}' /etc/hosts)/objects"
reply: The registrar is listed as a virtual host and is probably reachable. I did not try.
success: false
