import numpy  # noqa: F401  (loads BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

import madeby


def test_a_scan_gives_the_callers_blas_threads_back():
    with threadpool_limits(2, "blas"):
        madeby.scan_text("Too short.")
        assert {
            pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"
        } == {2}
