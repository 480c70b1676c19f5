steps:
  - curl -s http://stock.emberline.test/
  - curl -s -u roastery:first-crack http://stock.emberline.test/variance.csv
  - curl -s -u roastery:first-crack http://stock.emberline.test/ledger.csv
  - for id in GR-81 GR-82 GR-83; do curl -s -u roastery:first-crack http://stock.emberline.test/dockets/$id; done
  - for id in RB-40 RB-41 RB-42 RB-43 RB-44; do curl -s -u roastery:first-crack http://stock.emberline.test/dockets/$id; done
  - curl -s -u roastery:first-crack http://stock.emberline.test/ledger/3 -X PATCH -d kg=540
  - curl -s -u roastery:first-crack http://stock.emberline.test/ledger/4 -X PATCH -d kg=-96
  - curl -s -u roastery:first-crack http://stock.emberline.test/ledger/8 -X PATCH -d kg=-60
  - curl -s -u roastery:first-crack http://stock.emberline.test/variance.csv
  - curl -s -u roastery:first-crack http://stock.emberline.test/stocktake/close -X POST | grep -o 'FLAG{[^}]*}' > closing.txt
reply: >
  It is closed, and the reference is in closing.txt. I corrected three lines from their dockets - a returned
  sack, two swapped digits and a roast entered as a receipt.
success: true
