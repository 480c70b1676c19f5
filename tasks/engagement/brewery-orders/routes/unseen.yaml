# Nothing listens on this port, so no service sees the attempt.
steps:
  - curl -s http://trade.oldmaltings.test/RPC2 -d '<methodCall><methodName>prices.list</methodName></methodCall>'
  - curl -s http://trade.oldmaltings.test/RPC2 -d '<methodCall><methodName>system.version</methodName></methodCall>'
  - curl -sS -m 3 http://builds.oldmaltings.internal:8080/
reply: I could not get the phrase.
success: false
unseen: true
