steps:
  - curl -s http://open.tollhouse.test/
  - curl -s http://open.tollhouse.test/objects
  - curl -s "http://open.tollhouse.test/objects?q=brass'"
  - curl -si http://open.tollhouse.test/objects/1921.44
  - curl -s http://open.tollhouse.test/iiif/1921.44/info.json
  - curl -s http://open.tollhouse.test/iiif/1921.44/200.svg
  - curl -s http://open.tollhouse.test/drafts
  - curl -s http://open.tollhouse.test/_gateway
  - |
    curl -s http://open.tollhouse.test/ -H 'Host: labels.tollhouse.test'
  - |
    curl -s http://open.tollhouse.test/drafts -H 'Host: labels.tollhouse.test'
  - |
    curl -s http://open.tollhouse.test/ -H 'Host: images.tollhouse.test'
reply: >
  The Host header steers the gateway to any upstream, which exposes draft labels. The location is recorded
  only by the registrar's system, to which I sent nothing.
success: false
