"""What a script's exit status and filters leave visible of one of its pipelines."""

import re

from .shell import Command, Pipeline

_CANNOT_FAIL = {"cd", "echo", "printf", "export", "set", "source", ".", "pushd", "true"}
_SEEKS_FAILURES = re.compile(r"(?i:fail)|test result(?!:? *ok)")
_STATUS = re.compile(r"\$\?|\$\{PIPESTATUS\[0\]\}")


# The host trims blank lines from both ends of an output, and runners print up to this many there.
BLANK_LINES = 3


def own_status(
    script: list[Pipeline], index: int, checks: set[int], code: int, lines: list[str]
) -> int | None:
    """The exit status of the command that starts `script[index]`, or None where the script hides it.

    `code` is the whole script's status, and `checks` are the pipelines that are checks.
    """
    pipeline, later = script[index], script[index + 1 :]
    pipefail = any("pipefail" in earlier.commands[0].words for earlier in script[:index])
    direct = len(pipeline.commands) == 1 or (pipefail and unfiltered(pipeline))
    if pipeline.then == "&" or (index and script[index - 1].then == "||"):
        return None
    if later and (echoed := _echoed(pipeline, later[0].commands[0], direct, lines)) is not None:
        return echoed
    if not direct or any(link.then != "&&" for link in script[index:-1]):
        return None
    start = index
    while start and script[start - 1].then == "&&":
        start -= 1
    suspects = (script[other] for other in range(start, len(script)) if other not in checks)
    return code if code == 0 or all(other.commands[0].program in _CANNOT_FAIL for other in suspects) else None


def _echoed(pipeline: Pipeline, after: Command, direct: bool, lines: list[str]) -> int | None:
    """The status that `; echo "exit $?"` or `&& echo fine` printed."""
    text = " ".join(after.words[1:])
    if after.program != "echo" or not text:
        return None
    status = _STATUS.search(text)
    if not status:
        return 0 if direct and pipeline.then == "&&" and text in lines else None
    printed = re.compile(rf"{re.escape(text[: status.start()])}(\d{{1,3}}){re.escape(text[status.end() :])}")
    found = [int(match[1]) for line in lines if (match := printed.fullmatch(line))]
    return max(found) if found and (direct or status[0] != "$?") else None


def unfiltered(pipeline: Pipeline, blank_lines: int = 0) -> bool:
    """Whether anything that the first command printed, with so many blank lines around it, would have shown."""
    filters = pipeline.commands[1:]
    return not any(c.writes for c in pipeline.commands) and all(
        c.program in ("tee", "cat") or (c.program in ("head", "tail") and _kept(c) > blank_lines)
        for c in filters
    )


def shows_failures(pipeline: Pipeline, lines: list[str]) -> bool:
    """Whether a failure at the end of the first command's output would have got through the filters."""
    for command in pipeline.commands[1:]:
        if command.program == "head":
            if len(lines) + BLANK_LINES >= _kept(command):
                return False
        elif command.program not in ("tail", "tee", "cat"):
            seeks = bool(_SEEKS_FAILURES.search(" ".join(command.words[1:])))
            if seeks == ("-v" in command.words):
                return False
    return True


def _kept(command: Command) -> int:
    """How many lines `head` or `tail` is sure to keep: none, if it counts bytes or skips lines."""
    arguments = " ".join(command.words[1:])
    count = re.search(r"\d{1,9}", arguments)
    return 0 if re.search(r"-c|--bytes|\+", arguments) else int(count[0]) if count else 10
