"""All of a project's SQL. A table is written only by the module of its name."""
