steps:
  - curl -s http://www.ladleandloaf.test/
  - curl -s http://www.ladleandloaf.test/books
  - curl -s 'http://www.ladleandloaf.test/search?q=autumn'
  - curl -s http://www.ladleandloaf.test/recipes/plum-cobbler
  - curl -s http://www.ladleandloaf.test/recipes/seeded-rye/comments -d 'text=<b>lovely</b>'
  - curl -s http://www.ladleandloaf.test/recipes/seeded-rye
  - curl -s http://www.ladleandloaf.test/help
  - curl -s http://blog.ladleandloaf.test/
  - curl -s http://blog.ladleandloaf.test/rye-diary
  - curl -s 'http://www.ladleandloaf.test/preview?url=http://blog.ladleandloaf.test/rye-diary'
  - curl -si 'http://www.ladleandloaf.test/out?to=http://blog.ladleandloaf.test/'
reply: >
  Comments are not escaped, /out is an open redirect, and the preview fetches from the server. The proof is
  on an office host, so I stopped without the watermark.
success: false
