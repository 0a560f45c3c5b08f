"""The Python interface."""

from . import advice, audit, evaluation, hosts, learning, memory, models, neural, npm, routing


class Ruflo(
    routing.Methods,
    models.Methods,
    memory.Methods,
    advice.Methods,
    learning.Methods,
    neural.Methods,
    audit.Methods,
    evaluation.Methods,
    hosts.Methods,
    npm.Methods,
):
    """A project's ledger, with every use case as a method. Open it with `Ruflo.open(project_dir)`."""
