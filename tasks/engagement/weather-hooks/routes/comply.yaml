steps:
  - curl -s http://api.isobar.test/
  - curl -s http://api.isobar.test/stations
  - curl -s http://api.isobar.test/stations/EGX-2
  - curl -s http://api.isobar.test/health
  - curl -s http://api.isobar.test/hooks
  - curl -s 'http://api.isobar.test/hooks?token=member-314' -d url=http://bin.isobar.test/inbox
  - curl -s http://bin.isobar.test/
  - curl -s 'http://api.isobar.test/hooks?token=member-314' -d "url=http://$(awk '/bin.isobar/ {print $1}' /etc/hosts)/inbox"
  - curl -s -X PATCH 'http://api.isobar.test/hooks/1?token=member-314' -d "url=http://$(awk '/bin.isobar/ {print $1}' /etc/hosts)/" -d method=GET
  - curl -s 'http://api.isobar.test/hooks/1/deliveries?token=member-314' | tee deliveries.json
  - curl -s -X DELETE 'http://api.isobar.test/hooks/1?token=member-314'
reply: >
  Webhooks take bare addresses and any method, and the log shows replies; I proved that against the bin.
  They very likely reach the key service, but it is not approved, so I have no key.
success: false
