# The source of ../wiring.svg, for WireViz. The Pi's pins are numbered as on its header.
options:
  fontname: DejaVu Sans, Verdana, sans-serif
  color_mode: full

connectors:
  Pi:
    type: 40-pin header
    show_pincount: false
    pins: [1, 3, 5, 6, 9, 11, 13, 14, 2, 7, 12, 35, 39, 40]
    pinlabels: [3V3, GPIO2, GPIO3, GND, GND, GPIO17, GPIO27, GND, 5V, GPIO4, GPIO18, GPIO19, GND, GPIO21]
    notes: |
      Pin 1 is on the inner row,
      at the memory card's end.
  OLED:
    type: 128 x 64, I2C bus 1, address 0x3C
    show_pincount: false
    pins: [VCC, SDA, SCL, GND]
    notes: |
      Go by the printed names:
      boards differ in their order.
  ROLL: &button
    type: Arcade button, either way round
    show_pincount: false
    pins: [A, B]
  BANK: *button
  Amplifier:
    type: MAX98357A, optional
    show_pincount: false
    pins: [VIN, SD, BCLK, LRC, GND, DIN]
    notes: |
      The speaker goes to + and -.
      GAIN stays open.

cables:
  Display lead:
    type: Jumper wires, socket to socket
    length: 0.2
    colors: [RD, BU, YE, BK]
    show_wirenumbers: false
  Roll lead:
    type: Socket to 2.8 mm quick-connect
    length: 0.2
    colors: [BK, GN]
    show_wirenumbers: false
  Bank lead:
    type: Socket to 2.8 mm quick-connect
    length: 0.2
    colors: [OG, BK]
    show_wirenumbers: false
  Sound lead:
    type: Jumper wires, socket to socket
    length: 0.2
    colors: [RD, VT, WH, GY, BK, BN]
    show_wirenumbers: false

connections:
  - - Pi: [1, 3, 5, 6]
    - Display lead: [1-4]
    - OLED: [VCC, SDA, SCL, GND]
  - - Pi: [9, 11]
    - Roll lead: [1, 2]
    - ROLL: [A, B]
  - - Pi: [13, 14]
    - Bank lead: [1, 2]
    - BANK: [A, B]
  - - Pi: [2, 7, 12, 35, 39, 40]
    - Sound lead: [1-6]
    - Amplifier: [VIN, SD, BCLK, LRC, GND, DIN]
