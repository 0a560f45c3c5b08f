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
        [
            "Run the linter before committing code",
            "Always run the linter before you commit code",
            "Before committing, run the linter on your code",
            "Remember to run the linter prior to committing code",
        ],
        [
            "Use exponential backoff when retrying failed requests",
            "When retrying failed requests, use exponential backoff",
            "Retry failed requests with exponential backoff",
            "Failed requests should be retried using exponential backoff",
        ],
        [
            "Validate user input before saving it to the database",
            "Always validate user input before saving to the database",
            "User input must be validated before it is saved to the database",
            "Before saving user input in the database, validate it",
        ],
        [
            "Store timestamps in UTC",
            "Always store timestamps as UTC",
            "Timestamps should be stored in UTC",
            "Keep all timestamps in UTC",
        ],
        [
            "retry with backoff on 429",
            "On a 429, retry with backoff",
            "When you get a 429, retry with backoff",
        ],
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
        ("turn the query cache on in CI", "turn the query cache off in CI"),
        (
            "scale the workers up before the nightly import",
            "scale the workers down before the nightly import",
        ),
        ("run the linter first in the release pipeline", "run the linter last in the release pipeline"),
        ("flush the session when the user logs in", "flush the session when the user logs out"),
        ("copy the fixtures to the shared bucket", "copy the fixtures from the shared bucket"),
        (
            "the nightly billing export job and its alerts are owned by Maria Lopez",
            "the nightly billing export job and its alerts are owned by Marta Novak",
        ),
        ("retry uploads but never retry downloads", "never retry uploads but retry downloads"),
        ("retry on 429, not on 500", "on 500 retry, but not on 429"),
        ("wait 5 seconds and retry 3 times", "retry 5 times and wait 3 seconds"),
        ("fall back to plan A when the deploy fails", "fall back to plan B when the deploy fails"),
        ("all endpoints need authentication", "some endpoints need authentication"),
        ("a release needs a review and a green build", "a release needs a review or a green build"),
        ("the backup job runs every Monday morning", "the backup job runs every Friday evening"),
        ("the request timeout is 30 seconds", "the request timeout is 30 minutes by default"),
        ("the test suite passes on Linux", "the test suite passes except on Linux"),
        ("the discount is 5% of the order", "the discount is $5 of the order"),
        ("copy data from staging to production", "from production, copy data to staging"),
        ("the api calls the billing service", "the billing service calls the api"),
        ("call getUser before rendering the page", "call getUsers before rendering the page"),
        (
            "prefer composition over inheritance in services",
            "in services prefer inheritance over composition",
        ),
        ("replace jest with vitest", "replace vitest with jest"),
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
