steps:
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/notices -d '{"route": "14", "text": "status=sent {word}", "status": "draft", "send_at": null}'
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/notices/2/preview
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/notices/2/proof -X OPTIONS -i
  - |
    curl -s -H "Authorization: ApiKey $(cat api-key.txt)" http://notify.yellowline.test/deliveries
reply: A proof copy would put the word in the log. My notice is still a draft.
success: false
