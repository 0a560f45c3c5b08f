"""The secrets that only their name gives away: `DB_PASSWORD=...`, `"apiKey": "..."`, `--token ...`.

The same names fill ordinary code and prose, so the value and the way it is assigned must agree with the name.
"""

import re
from collections.abc import Iterator

_ENDINGS = r"pass(?:word|wd|phrase)?s?|pwd|secrets?|tokens?|keys?|key_base|credentials?|auth"
_ASSIGNMENT = (
    rf"(?ai)(?:{_ENDINGS})(?:[_-]?(?:\d{{1,2}}|prod|dev|test|staging))?(?P<operator>"
    r"""(?:\\?["']\]?|\*\*)?(?:: ?(?:str|string|&str))?[ \t]*+(?::=|=>|=(?!=)|:(?!:)(?:\*\*(?= ))?)[ \t]*+"""
    r"| is:? | ++|>)"
)
_QUOTED = r"""(?:[bru]?(\"\"\"|["'`]))((?:\\.|(?!\1)[^\\\n])*+)|(\\")([^\\\n]*+)"""
_BARE = r"""(?:[^\s"'`,;&\\]++|[,;&](?![\w.-]{1,40}[=:])(?=[^\s"'`,;&\\]))++"""
_JUDGED_CHARS = 120  # Of a bare value: judging all of each would be quadratic on "token=token=token=...".

# A name, as lower-case words joined by spaces, says what it holds by how it ends.
_NAMES = (
    r"(?:(?P<password>pass ?(?:word|wd|phrase)|(?:db|admin|root|user|smtp|mail|redis|mysql|ftp) ?(?:pass|pwd))"
    r"|(?P<secret>secret|secret key base)"
    r"|(?P<key>(?:api|secret|private|access|account|signing|encryption|master|license|auth|app) ?key)"
    r"|(?P<token>(?:api|access|auth|refresh|bearer|session|bot|github|gh|npm|slack) ?token|^authorization)"
    r"|(?P<credential>token|credential|\b(?:pass|pwd|auth)))s?(?: ?(?:\d+|prod|dev|test|staging))?$"
)
_NOT_NAMES = (
    r"\b(?:(?:is|has|use|show|forgot|reset|require|no|existing) \w+|(?:page|next|max|continuation) tokens?)$"
)
_PLACEHOLDER = (
    r"(?s)\$[{(].*|\$(?:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*|env:\w+|\d)|#?\{.*\}|\{\{.*|<.*>|<[%a-zA-Z_-]*"
    r"|%(?:\(\w+\))?[sv]|%\w+%|\W*|.*\[redacted:.*|(?:~|\.\.?|/[a-z]+)/[\w./-]*|[a-z]+://.*"
    r"|(?i:x{3,}|\[?(?:redacted|removed|hidden|filtered|masked)\]?|your[ _-][a-z _-]*|[\w-]{0,12}(?:\.\.\.|…|\*\*\*+)"
    r"|none|null|nil|undefined|true|false|yes|no|on|off|str|string|bytes|int|bool|boolean|text|any|value"
    r"|required|optional|missing|empty|unset|invalid|incorrect|wrong|expired|todo|tbd|n/a|include|omit"
    r"|same-origin|inherit|bcrypt|argon2(?:id)?|pbkdf2|sha-?\d+|base64|oauth2|\d+-(?:bit|byte|char|digit)s?)"
)
_EXPRESSION = r"[&*!@:(\[{]*(?:[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+[(\[<]|[a-z_]\w{0,19}(?:\.[A-Za-z_]+\d?)+!?$)"


def secret_kind(name: str) -> str | None:
    """What a name such as `dbPassword` holds. "credential" is a name, like `token`, with other uses too."""
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name[-64:])).lower()
    match = re.search(_NAMES, words)
    return match.lastgroup if match and not re.search(_NOT_NAMES, words) else None


def is_placeholder(value: str) -> bool:
    """Whether the value stands for a secret (`${SECRET}`, `<token>`, a path) or for the lack of one."""
    return re.fullmatch(_PLACEHOLDER, value) is not None


def is_secret_literal(kind: str, value: str) -> bool:
    """Whether a string held under a name of this kind is the secret itself, not a label or a reference."""
    if is_placeholder(value) or (re.fullmatch(r"[A-Z]+_[A-Z_]+|Password", value) and secret_kind(value)):
        return False
    if " " in value:
        return kind in ("password", "secret") and not re.search(rf"(?i)\b{kind}\b|^ | $", value)
    return kind != "credential" or _looks_made_up(kind, value)


def assigned_secrets(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each secret that is assigned to a name, in order."""
    done = 0
    for match in re.finditer(_ASSIGNMENT, text):
        name_end, start = match.span("operator")
        if match.start() < done:
            continue
        before = text[max(0, name_end - 64) : name_end]
        name = before[len(before.rstrip(_NAME_CHARS)) :]
        operator = match["operator"]
        is_flag = name.startswith("--")
        if (operator.isspace() and not is_flag) or (operator == ">" and not before.endswith(f"<{name}")):
            continue
        if not (kind := secret_kind(before[-len(name) - 4 :] if name.lower() == "key" else name)):
            continue
        if quoted := re.compile(_QUOTED).match(text, start):
            start, end = quoted.span(quoted.lastindex or 0)
            found = is_secret_literal(kind, text[start:end]) and " is" not in operator
            found = found or _is_bare_secret(kind, name, " ", text[start:end], "", "")
        elif bare := re.compile(r"[^<\s]++(?=</)" if operator == ">" else _BARE).match(
            text, start, start + _JUDGED_CHARS
        ):
            value = bare[0].rstrip(_CLOSERS)
            end = start + len(value)
            found = _is_bare_secret(kind, name, operator, value, before[: -len(name)], text[end : end + 3])
            if found and bare.end() == start + _JUDGED_CHARS and (whole := bare.re.match(text, start)):
                end = start + len(whole[0].rstrip(_CLOSERS))
        else:
            continue
        if found:
            done = end
            yield start, end, kind


_NAME_CHARS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
_CLOSERS = ".:)]}"


def _looks_made_up(kind: str, value: str) -> bool:
    """Whether the value is unlike a word or an identifier, as most secrets are."""
    if len(value) < (8 if kind == "credential" else 6) or not value.isascii():
        return False
    is_mixed = re.search(r"\d|[A-Za-z][!@#$%^*+]\w", value) is not None
    if kind == "credential" and value.isdigit():
        return False
    return is_mixed or len(re.findall(r"[a-z][A-Z]{2}|[A-Z][a-z][A-Z]", value)) >= 3


def _is_bare_secret(kind: str, name: str, operator: str, value: str, before: str, after: str) -> bool:
    if (
        " " in value
        or value.startswith(("-", "${", "#{", "{"))
        or is_placeholder(value)
        or "[redacted:" in value
    ):
        return False
    if (
        re.match(_EXPRESSION, value)
        or re.fullmatch(r"[A-Z]+_[A-Z0-9_]+|[A-Za-z_]*(?i:pass\w*|token|key)\d", value)
        and secret_kind(value)
        and operator != "="
    ):
        return False
    if _looks_made_up(kind, value):
        return True
    # A plain word is a secret only where nothing but a value can stand.
    if kind == "credential" and not (name.isupper() and operator == "=" and len(value) >= 8):
        return False
    if operator == ">" or (operator == "=" and (name.isupper() or name.startswith("-"))):
        return True
    if value.lower() in name.lower() or ("_" in value or not value.islower()) and secret_kind(value):
        return False
    if operator == "=":
        return not after.startswith((",", ")")) and not before.endswith(("(", ", "))
    is_whole_line = re.search(r"(?:^|\n)[ \t-]*$", before) and (after[:1] in "\r\n" or after.endswith("#"))
    is_setting = operator.strip() == ":" or (operator.strip() == "=" and value.isalpha() and value.islower())
    return bool(is_whole_line) and is_setting and len(value) >= 4
