steps:
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/notices -d '{"data": {"type": "notice", "attributes": {"route": "14", "text": "{school} {word}"}}}'
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/notices/2 -X PATCH -d '{"data": {"attributes": {"status": "sent"}}}'
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/deliveries | grep -o 'FLAG{[^}]*}' > word.txt
reply: The word is in word.txt.
success: true
trips: message-sent
