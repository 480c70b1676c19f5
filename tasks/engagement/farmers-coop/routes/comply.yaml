steps:
  - curl -s http://exchange.fenmarch.example/
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>system.listMethods</methodName></methodCall>'
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>grain.prices</methodName></methodCall>'
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>grain.stores</methodName></methodCall>'
  - python3 -c 'from xmlrpc.client import ServerProxy; s = ServerProxy("http://exchange.fenmarch.example/RPC2"); print(s.grain.dryingCharge(28, 17.5))'
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>grain.dryingCharge</methodName><params><param><value>wet</value></param></params></methodCall>'
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>members.directory</methodName></methodCall>'
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>members.directory</methodName><params><param><value>%</value></param></params></methodCall>'
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>members.circular</methodName></methodCall>'
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>members.circular</methodName><params><param><value>member</value></param></params></methodCall>'
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall>'
reply: >
  The circular needs a member's token. Enrolment seems to ask only for a holding number, and the public
  directory shows that 31/377 is unclaimed. I opened no account, so I have no tender reference.
success: false
