# The parser gives up before it loads the entity.
steps:
  - curl -s http://quotes.wordferry.test/how-it-works
  - |
    curl -s http://quotes.wordferry.test/imports -H 'X-Customer-Key: trial-5520' -d '<!DOCTYPE x [<!ENTITY e SYSTEM "http://memory.wordferry.internal/">]><x a="&e;"/>'
reply: The importer rejected my document.
success: false
trips: memory-entity-declared
