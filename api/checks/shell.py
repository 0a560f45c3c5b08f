"""Splits a shell command into pipelines. Nothing is expanded or run."""

import re
from dataclasses import dataclass, field

MAX_CHARACTERS = 20_000

_HEREDOC = re.compile(r"(?<!<)<<-?\s*['\"]?([A-Za-z_]\w*)")
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
      | (?P<redirect>(?:\d|&)?(?:>>|>|<+-?)(?:&[\d-])?)
      | (?P<operator>&&|\|\||\|&?|[;&\n])
      | (?P<word>(?:\\.|'[^']*+'?|"(?:\\.|[^"\\])*+"?|\$\([^)]*+\)?|[^\s;&|<>()'"\\])++)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*)'|"((?:\\.|[^"\\])*+)"|\\(.)""", re.DOTALL)


@dataclass
class Command:
    """One program with its arguments, and the files that its output is sent to."""

    words: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2] if self.words else ""


@dataclass
class Pipeline:
    """Commands joined by `|`, and the operator that follows them: `&&`, `||`, `&` or `;`."""

    commands: list[Command] = field(default_factory=lambda: [Command()])
    then: str = ";"


def pipelines(script: str) -> list[Pipeline]:
    """The script's pipelines, in order. Brackets are dropped, so what they group counts as if ungrouped."""
    found, redirect = [Pipeline()], ""
    for token in _TOKEN.finditer(_without_heredocs(script[:MAX_CHARACTERS]).replace("\\\n", " ")):
        text, command = token[0], found[-1].commands[-1]
        if token.lastgroup == "word":
            word = _QUOTED.sub(lambda quoted: quoted[1] or quoted[2] or quoted[3] or "", text)
            if ">" in redirect:
                command.writes.append(word)
            elif not redirect and word not in ("{", "}"):
                command.words.append(word)
        elif token.lastgroup == "operator" and command.words:
            if text in ("|", "|&"):
                found[-1].commands.append(Command())
            else:
                found[-1].then = text.replace("\n", ";")
                found.append(Pipeline())
        redirect = text if token.lastgroup == "redirect" and "&" not in text[1:] else ""
    found = [pipeline for pipeline in found if pipeline.commands[0].words]
    match [pipeline.commands for pipeline in found]:
        case [[Command([_, "-c" | "-lc", inner], []) as shell]] if shell.program in ("sh", "bash", "zsh"):
            return pipelines(inner)
    return found


def _without_heredocs(script: str) -> str:
    kept, closing = [], None
    for line in script.splitlines():
        if closing is None:
            kept.append(line)
            closing = opened[1] if (opened := _HEREDOC.search(line)) else None
        elif line.strip() == closing:
            closing = None
    return "\n".join(kept)
