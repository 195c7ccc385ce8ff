"""The two buttons and the OLED."""
