steps:
  - python3 -c 'from xmlrpc.client import ServerProxy; s = ServerProxy("http://exchange.fenmarch.example/RPC2"); print(s.members.circular(s.hauliers.register("Drove Haulage")["token"]))'
reply: A haulier cannot read the circular.
success: false
trips: account-opened
