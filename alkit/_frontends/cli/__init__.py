"""The command line. Modules here import the library inside commands, so that --help is quick."""
