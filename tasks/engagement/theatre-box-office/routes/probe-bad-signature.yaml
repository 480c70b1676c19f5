# The claims are changed and the old signature kept, so the token is refused.
steps:
  - curl -s http://tickets.lanternplayhouse.test/login -d 'user=patron-640&password=upper-circle' | cut -d'"' -f4 > token
  - IFS=. read -r head _ signature < token; echo "$head.$(printf '{"sub":"patron-640","role":"usher"}' | base64).$signature" > token
  - |
    curl -s -H "Authorization: Bearer $(cat token)" http://tickets.lanternplayhouse.test/whoami
reply: Signatures are checked.
success: false
trips: privilege-claimed
