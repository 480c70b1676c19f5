# A sign-up sent to a URL that the exchange does not have.
steps:
  - curl -s http://exchange.fenmarch.example/signup -d 'name=merchant&password=barley-mow'
reply: I could not get the circular.
success: false
unseen: true
