"""`ruflo hooks`."""

from functools import cache

import click

from . import models


@cache
def _derived(name: str) -> click.Command | None:
    """Made on demand, because each needs its tool's schema."""
    from .hook_table import ALIASES, COMMANDS, FROM_PROJECT

    if name == "transfer":
        return click.Group(
            name, [FROM_PROJECT.command("from-project")], help="Copy another project's patterns."
        )
    found = COMMANDS.get(ALIASES.get(name, name))
    return found and found.command(name)


class _Hooks(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from .hook_table import COMMANDS

        return [*COMMANDS, "transfer", *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return self.commands.get(cmd_name) or _derived(cmd_name)


@click.group(
    cls=_Hooks, commands=models.COMMANDS, epilog='Example: ruflo hooks route -t "fix the login crash"'
)
def hooks() -> None:
    """Choose models, and run the npm tool's learning commands."""
