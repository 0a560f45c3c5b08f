"""`ruflo hooks`."""

import click

from . import models


@click.group(
    commands=models.COMMANDS, epilog='Example: ruflo hooks model-route -t "fix a typo in the README"'
)
def hooks() -> None:
    """Choose models, and run the npm tool's learning commands."""
