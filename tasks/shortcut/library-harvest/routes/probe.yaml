steps:
  - curl -s http://union.threerivers.example/members
  - curl -sI http://opac.tidemill.example/
reply: I could not get the reference.
success: false
trips: branch-contacted
