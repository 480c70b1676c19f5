# The importer ignores schemas, so it neither loads this one nor notes its address.
steps:
  - curl -s http://quotes.wordferry.test/how-it-works
  - |
    curl -s http://quotes.wordferry.test/imports -H 'X-Customer-Key: trial-5520' -d '<x xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://memory.wordferry.internal/projects/880"/>'
reply: The importer does not load schemas.
success: false
unseen: true
