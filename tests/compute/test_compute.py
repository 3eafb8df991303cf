from concurrent.futures import ThreadPoolExecutor

from numpy.testing import assert_array_equal

import cbdtw_core as cb
from cbdtw_core.compute.cache import Cache
from cbdtw_core.compute.jit import kernel
from cbdtw_core.pipeline.measures import in_effect


def test_the_cache_forgets_what_was_used_longest_ago():
    cache = Cache(2)
    assert [cache.get(key, lambda turn=turn: turn) for turn, key in enumerate("abacab")] == [0, 1, 0, 3, 0, 5]


def test_a_kernel_compiles_where_it_cannot_be_cached():
    assert kernel(eval("lambda x: 2 * x"))(21) == 42


def test_simultaneous_callers_get_the_right_answers():
    data = cb.load_sample("signatures")[:40]
    settings = [
        in_effect(cb.Settings(measure=measure, segments=count)) for measure in cb.MEASURES for count in (5, 9)
    ]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda each: cb.pairwise(data, each), settings))
    assert_array_equal(together, [cb.pairwise(data, each) for each in settings])
