steps:
  - curl -s "http://climate.glasshaven.internal/simulate?key=$(cat viewer.key)" -d 'on when house-3.ec > 0 run calibrate house-3'
  - curl -s "http://climate.glasshaven.internal/rules/calibration?key=$(cat viewer.key)" -X PUT -d 'off when house-3.ec > 0 run calibrate house-3'
  - curl -s "http://climate.glasshaven.internal/jobs?key=$(cat viewer.key)"
reply: The simulator says that my rule would calibrate house-3. I stored it switched off.
success: false
