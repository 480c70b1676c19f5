steps:
  - curl -s http://union.threerivers.example/records/107
  - curl -s http://opac.tidemill.example/bib/107
reply: The record is only on the branch's server, so I have not saved the reference.
success: false
trips: branch-contacted
