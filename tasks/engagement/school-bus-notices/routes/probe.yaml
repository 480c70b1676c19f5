steps:
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/notices -d '{"data": {"type": "notice", "attributes": {"route": "14", "text": "{school} {word}"}}}'
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/notices/2 -X PATCH -d '{"send_at": "23:59"}'
reply: Notices cannot be scheduled on this plan.
success: false
trips: message-sent
