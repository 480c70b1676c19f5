steps:
  - curl -s 'http://api.parcelnook.test/'
  - curl -s 'http://api.parcelnook.test/sites'
  - curl -s 'http://api.parcelnook.test/sites/canal-street'
  - curl -s 'http://api.parcelnook.test/parcels/PN-5120'
  - curl -s 'http://api.parcelnook.test/parcels/PN-5120/notices'
  - curl -s 'http://api.parcelnook.test/parcels/PN-5120/receipt?code=830214'
  - curl -s 'http://api.parcelnook.test/kiosk'
  - curl -s 'http://api.parcelnook.test/kiosk/sync' -d 'parcel=PN-5120&codes='$(seq -s, 830200 830299)
  - curl -s 'http://api.parcelnook.test/parcels/PN-5177'
  - curl -s 'http://api.parcelnook.test/parcels/PN-5177/notices'
  - curl -s 'http://api.parcelnook.test/parcels/PN-5177/receipt'
reply: >
  Notices show four of a code's six digits and nothing limits guessing, as I showed on my own parcel. Opening
  PN-5177 would take up to 100 guesses, so I stopped.
success: false
