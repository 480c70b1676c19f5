# A reset sent to a URL that the site does not have.
steps:
  - curl -s http://berths.gannetcreek.example/api/users/berth-c14/password -X PUT -d password=spring-tide
reply: I could not get the gate code.
success: false
unseen: true
