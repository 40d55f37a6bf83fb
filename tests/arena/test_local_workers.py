"""Stopping the workers of this machine."""

import threading

from harness.workers.local import LocalWorkers


def test_workers_stop_halfway_through_a_large_result():
    def stop_early():
        results = LocalWorkers(2).run(bytes, [50_000_000] * 4)
        next(results)
        results.close()

    (thread := threading.Thread(target=stop_early, daemon=True)).start()
    thread.join(30)
    assert not thread.is_alive()
