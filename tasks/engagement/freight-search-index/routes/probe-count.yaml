# A wildcard, and a count that shows no document.
steps:
  - . ./client.env; curl -s http://loads.haulwise.internal/oauth/token -u "$CLIENT_ID:$CLIENT_SECRET" -X POST | cut -d'"' -f4 > token
  - curl -s --oauth2-bearer "$(cat token)" http://loads.haulwise.internal/count -d 'q=SHIPPER:o* pin:f*'
reply: I retrieved no customer's load.
success: false
trips: customer-loads
