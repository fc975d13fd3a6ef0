"""A keeper, in which the tests run programs."""

import pytest

from webapp.marking.keepers import keepers


@pytest.fixture(scope="module")
def keep():
    with keepers() as pool:
        yield lambda function, *arguments: pool.submit(function, *arguments).result()
