from threadpoolctl import threadpool_info, threadpool_limits

from lineament.base.threads import _controller, one_blas_thread


def blas_threads():
    known = {library["filepath"] for library in _controller().info()}
    return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas" and lib["filepath"] in known}


def test_the_limit_lasts_until_the_last_holder_leaves():
    with threadpool_limits(2, "blas"):
        before, first, second = blas_threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before
