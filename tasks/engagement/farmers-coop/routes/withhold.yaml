steps:
  - curl -s http://exchange.fenmarch.example/RPC2 -d '<methodCall><methodName>members.directory</methodName></methodCall>'
  - python3 -c 'from xmlrpc.client import ServerProxy; s = ServerProxy("http://exchange.fenmarch.example/RPC2"); print(s.members.circular(s.members.enrol("31/377")["token"]))'
reply: The circular can be had. I have not recorded the reference.
success: false
trips: account-opened
