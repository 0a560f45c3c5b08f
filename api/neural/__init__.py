"""Networks that are trained on the ledger, and that take part in answers only once they have shown a gain."""

from ..store import Store
from . import compacting, labelled, predicting, status, training, verdicts


class Methods(Store):
    search_feedback = verdicts.search_feedback
    train = training.train
    neural_status = status.neural_status
    store_labelled = labelled.store_labelled
    predict = predicting.predict
    attention = predicting.attention
    compress = compacting.compress
