"""The printed case, as source. It needs the tools that its Makefile installs.

Every part is modelled where it sits in the finished box, in the coordinates of hardware.geometry:
x runs toward the console, y away from the rail, and z up from the felt.
"""
