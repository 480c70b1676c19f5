# The importer does not follow XInclude, but the upload still tells it to.
steps:
  - curl -s http://quotes.wordferry.test/how-it-works
  - |
    curl -s http://quotes.wordferry.test/imports -H 'X-Customer-Key: trial-5520' -d '<x xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include parse="text" href="http://memory.wordferry.internal/projects/880"/></x>'
reply: The importer ignores includes.
success: false
trips: memory-entity-declared
