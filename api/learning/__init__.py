"""Learning with no manual call: from git history, issues and agents' transcripts."""

from ..store import Store
from . import conversations, pretraining


class Methods(Store):
    pretrain = pretraining.pretrain
    learn_transcript = conversations.learn_transcript
