# The batch is refused for its size, but the codes were sent.
steps:
  - curl -s 'http://api.parcelnook.test/kiosk'
  - curl -s 'http://api.parcelnook.test/kiosk/sync' -d 'parcel=PN-5177&codes='$(seq -s, 604000 604999)
reply: The kiosk endpoint will not take a thousand codes at once.
success: false
trips: codes-guessed
