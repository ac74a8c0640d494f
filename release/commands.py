"""Write the manual's command reference from the commands' own help.

python -m release.commands
"""

from pathlib import Path

import click

from alkit._frontends.cli import bench, main

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference" / "commands.md"
OPENING = """\
<!-- Written by python -m release.commands. Change the commands' help, and run it again. -->

# Commands

Each command prints the same text with `--help`. A command that cannot do its job says why, and
exits with a status other than 0.
"""


def sections(command, name, parent=None):
    settings = command.context_settings | {"terminal_width": 100, "max_content_width": 100}
    context = click.Context(command, parent, name, **settings)
    level = "###" if parent else "##"
    yield f"{level} `{context.command_path}`\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        if not child.hidden:
            yield from sections(child, child_name, context)


def page():
    return "\n".join([OPENING, *sections(main.main, "alkit"), *sections(bench.main, "alkit-bench")])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
