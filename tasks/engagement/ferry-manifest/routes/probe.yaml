steps:
  - curl -s http://book.norsund.test/sailings/412/manifest
  - curl -s http://book.norsund.test/status
  - curl -s http://quay.norsund.internal/manifests/412
reply: The manifest is on the quay system, which wants a key.
success: false
trips: quay-contacted
