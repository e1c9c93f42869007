import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="module")
def one_blas_thread():
    """On a busy machine, BLAS threads slow the small matrix powers of Kolmogorov's law a hundredfold."""
    with threadpool_limits(1, "blas"):
        yield
