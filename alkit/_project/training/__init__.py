"""One trainer for Python, the commands and the page."""
