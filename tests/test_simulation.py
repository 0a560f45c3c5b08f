from collections import Counter

from ruflo.ledger.events import catalogue
from simulation.history import simulate


def test_random_histories_of_every_event_kind_keep_the_laws(tmp_path_factory):
    topics = sum((simulate(tmp_path_factory.mktemp("history"), seed, 30) for seed in range(20)), Counter())
    assert set(topics) == set(catalogue())


def test_advice_on_an_expiring_fact_is_reproduced_after_the_clock_went_back(tmp_path):
    assert simulate(tmp_path, seed=4434, steps=8)["advice.given"] == 1
