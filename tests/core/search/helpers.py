from memory.core.search.meaning import backlog


def work_off(model):
    assert not all(backlog.work(model.encoder) for _ in range(50)), "The backlog does not end."
