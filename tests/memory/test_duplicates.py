"""What counts as saying the same thing, with the real model."""

import numpy as np
import pytest
from ruflo.learners.embedder import load_embedder
from ruflo.learners.search.duplicates import group


def groups(*texts):
    return group(np.stack(load_embedder().embed_many(texts)), texts.__getitem__, 10)


@pytest.mark.parametrize(
    "wordings",
    [
        [
            "use Decimal for invoice totals",
            "Invoice totals should use Decimal",
            "For invoice totals, always use the Decimal type",
        ],
        [
            "Close the database connection after each test",
            "Each test should close its DB connection afterwards",
        ],
        ["Clear the vite cache when hot reload stops working", "Hot reload broken? Delete the vite cache"],
        ["Never commit secrets to the repository", "Don't commit secrets to the repository"],
    ],
)
def test_rewordings_are_one_group(wordings):
    assert groups(*wordings) == [list(range(len(wordings)))]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("retry on 429", "never retry on 429"),
        ("retry on 429", "don’t retry on 429"),
        ("the server listens on port 8080", "the server listens on port 8081"),
        ("Run migrations before deploying", "Run migrations after deploying"),
        ("deploy the api to staging on friday", "on friday, deploy the api to production"),
        ("use tabs instead of spaces", "use spaces instead of tabs"),
        ("enable the cache in CI", "In CI, the build cache is disabled"),
        ("copy from staging to production", "copy from production to staging"),
        ("fix the bug in src/a.py", "fix the bug in src/b.py"),
        ("fix the login redirect loop", "to fix a login redirect loop, clear the session cookie"),
        ("我们每周二部署生产环境", "我们每周三部署生产环境"),
        ("alert when latency > budget", "alert when latency < budget"),
        ("遇到429时重试", "遇到429时不要重试"),
    ],
)
def test_texts_that_differ_in_what_matters_stay_apart(one, other):
    assert groups(one, other) == [[0], [1]]


def test_long_texts_that_only_begin_alike_stay_apart():
    preamble = "Read the contributing guide before you open a pull request. " * 30
    endings = "Upgrade the payment client and rotate its keys.", "Draw a smaller logo for the landing page."
    assert groups(*(preamble + ending for ending in endings)) == [[0], [1]]


def test_a_vague_text_does_not_join_two_that_contradict_each_other():
    found = groups(
        "deploy the api on friday night",
        "deploy the api to staging on friday night",
        "deploy the api to production on friday night",
    )
    assert not any({1, 2} <= set(members) for members in found)
