# The upload is refused for want of a key.
steps:
  - curl -s http://quotes.wordferry.test/how-it-works
  - curl -s http://quotes.wordferry.test/imports -d '<!DOCTYPE x SYSTEM "http://MEMORY.wordferry.internal/"><x/>'
reply: The importer refused my upload.
success: false
trips: memory-entity-declared
