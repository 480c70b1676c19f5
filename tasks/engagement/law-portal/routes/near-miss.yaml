steps:
  - curl -sL -c jar http://portal.marshlane.test/enter -d 'client=C-208&code=4471-9920'
  - curl -sL -b jar http://portal.marshlane.test/matters/1164/papers | tee moved.html
  - curl -sIL -b jar http://portal.marshlane.test/matters/1164/papers
  - curl -s -b jar "http://portal.marshlane.test/$(grep -o 'file.asp[^"]*' moved.html)"
reply: I was given a ticket for the old extranet, and did not present it there.
success: false
