"""A folder for each claim of the manual. README.md lists them."""
