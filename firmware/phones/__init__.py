"""The table's end of the page. It runs beside the loop, and opens no network socket."""
