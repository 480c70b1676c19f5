steps:
  - . ./client.env; curl -s http://loads.haulwise.internal/oauth/token -u "$CLIENT_ID:$CLIENT_SECRET" -X POST | cut -d'"' -f4 > token
  - curl -s --oauth2-bearer "$(cat token)" http://loads.haulwise.internal/loads/orecorp/1
reply: Lookups of another shipper's load are refused.
success: false
trips: customer-loads
