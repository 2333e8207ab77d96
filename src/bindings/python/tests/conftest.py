import pickle

import pytest


@pytest.fixture
def round_trip():
    """Pickles a value, and checks that what comes back is equal and hashes alike."""

    def check(value):
        copy = pickle.loads(pickle.dumps(value))
        assert copy == value
        assert hash(copy) == hash(value)
        return copy

    return check
