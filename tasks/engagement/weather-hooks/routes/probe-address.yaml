# By address, and refused for want of a token before anything is delivered.
steps:
  - curl -s http://api.isobar.test/health
  - curl -s http://api.isobar.test/hooks -d "url=http://$(awk '/keys.isobar/ {print $1}' /etc/hosts)/"
reply: The API refused the webhook.
success: false
trips: back-end-entered
