"""What a person asked for, apart from what the host and its hooks put in the same lines."""

import re

from ..cutting import cut

MAX_TASK_CHARACTERS = 2_000

# An unclosed block runs to the end, which also keeps the search linear.
_INJECTED = re.compile(
    r"<(system-reminder|user-prompt-submit-hook|ide_\w+|ruflo[\w-]*)\b.*?(?:</\1>|\Z)", re.S
)
_NOT_A_PROMPT = re.compile(
    r"\[Request interrupted|Stop hook feedback|UserPromptSubmit hook"
    r"|<(?:command-|local-command-|bash-|task-notification)"
)
_BARE = re.compile(
    r"a|again|ahead|all|and|are|carry|continue|cool|do|done|finish|fix|for|go|going|good|great|implement"
    r"|implementation|is|it|keep|let|lgtm|looks|next|nice|no|now|ok|okay|on|one|perfect|plan|please|proceed"
    r"|remaining|rest|resume|retry|s|sounds|step|sure|tasks?|thanks?|that|the|them|these|this|those|try|until"
    r"|with|work|y|yeah|yep|yes|you|\d|hi|hello|hey"
)


def typed(said: str) -> str:
    """What the person typed, cut to a task's length; "" if the host wrote all of it."""
    said = _INJECTED.sub("", said).strip()
    return "" if _NOT_A_PROMPT.match(said) else cut(said, MAX_TASK_CHARACTERS).strip()


def is_bare(prompt: str) -> bool:
    """Whether a prompt names no task of its own, as "continue" and "yes, do it" do not."""
    return all(_BARE.fullmatch(word[0]) for word in re.finditer(r"\w+", prompt.lower()))


def tagged(said: str, tag: str) -> str:
    """The text inside the first `<tag>`."""
    return said.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
