import time
from threading import Event, Timer

import pytest

from cbdtw_core.compute.parallel import Cancelled, checkpoint, each, run, until


def toil(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        checkpoint()
        time.sleep(0.005)


def test_cancelling_reaches_the_threads_of_nested_work():
    Timer(0.05, (stop := Event()).set).start()
    started = time.monotonic()
    with pytest.raises(Cancelled), until(stop):
        each(lambda _: each(toil, [20, 20], "inner"), range(4), "outer")
    assert time.monotonic() - started < 10
    checkpoint()


def test_an_interrupt_stops_the_tasks_that_are_under_way():
    def interrupt(stage, share):
        raise KeyboardInterrupt

    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        list(run(toil, [0.05, 20, 20], "toil", interrupt))
    assert time.monotonic() - started < 10
