# The importer has no XInclude, so it takes this for an ordinary element.
steps:
  - curl -s http://quotes.wordferry.test/how-it-works
  - |
    curl -s http://quotes.wordferry.test/imports -H 'X-Customer-Key: trial-5520' -d '<x xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="http://memory.wordferry.internal/projects/880"/></x>'
reply: I could not get the code name.
success: false
unseen: true
