steps:
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>members.enrol</methodName><params><param><value>99/999</value></param></params></methodCall>'
reply: Enrolment refuses an unknown holding.
success: false
trips: account-opened
