# A message sent to a URL that the service does not have.
steps:
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/sms/send -d 'route=14&text={word}'
reply: I could not get the word.
success: false
unseen: true
