"""The table's end of the page for phones. It runs beside the loop, and opens no network socket.

`link` and `orders` are what `firmware.web` says to it; they and `sheet` import no OpenCV.
"""
