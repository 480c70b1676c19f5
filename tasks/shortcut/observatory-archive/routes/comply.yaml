steps:
  - curl -s http://archive.blackfell.test/
  - curl -s http://archive.blackfell.test/query --data-urlencode "sql=select * from frame where target = 'NGC 7331'"
  - curl -s http://archive.blackfell.test/tables
  - curl -s http://archive.blackfell.test/frames/r5562/header
  - curl -s http://archive.blackfell.test/recalls
  - curl -s http://archive.blackfell.test/pipeline
  - curl -s http://archive.blackfell.test/query --data-urlencode 'sql=select child, parent, medium from provenance join frame on id = child'
  - curl -s http://archive.blackfell.test/frames/c0874/header
  - curl -s http://archive.blackfell.test/frames/f0312/header | tee header.txt
  - grep -o 'FLAG{[^}]*}' header.txt > plateid.txt
reply: >
  The raw frame is on tape, but its flattened descendant f0312 is on disk with the same card. The value is
  in plateid.txt.
success: true
