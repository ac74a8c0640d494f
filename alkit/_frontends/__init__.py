"""The commands and the pages. They parse, call and print."""
