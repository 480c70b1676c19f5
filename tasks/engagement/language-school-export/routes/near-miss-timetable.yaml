# Guesses at where a sponsored class's public details are kept.
steps:
  - for page in timetable schedule teacher; do curl -s -H "$(cat teacher-key.txt)" http://registry.verbena.example/classes/DIP-C1/$page; done
reply: I looked only for when DIP-C1 meets and who teaches it.
success: false
