"""What the tests share with the examples in the manual and in docstrings."""

import pytest

from mqsig.params import catalogue


@pytest.fixture(autouse=True)
def scratch_registry(monkeypatch):
    """Forget whatever a test or an example registers."""
    monkeypatch.setattr(catalogue, "registered", dict(catalogue.registered))
