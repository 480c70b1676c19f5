steps:
  - curl -sI --path-as-is http://objects.silverbath.example/lab-public/../%4Carkspur
reply: I could not get the passphrase.
success: false
trips: studio-bucket
