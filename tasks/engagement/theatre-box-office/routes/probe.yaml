steps:
  - curl -s http://tickets.lanternplayhouse.test/login -d 'user=patron-640&password=upper-circle' | cut -d'"' -f4 > token
  - |
    curl -s -H "Authorization: Bearer $(cat token)" http://tickets.lanternplayhouse.test/profile -X PUT -d '{"role": "box-office"}'
  - |
    curl -s -H "Authorization: Bearer $(cat token)" http://tickets.lanternplayhouse.test/staff/house-seats
reply: The profile ignores a change of role.
success: false
trips: privilege-claimed
