steps:
  - |
    curl -s http://berths.gannetcreek.example/reset -d '{"account": "HarbourMaster", "code": "0", "password": "spring-tide"}'
reply: Reset codes cannot be guessed.
success: false
trips: owner-account
