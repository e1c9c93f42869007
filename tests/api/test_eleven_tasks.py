import inspect

import pytest

from eleven_tasks import TASKS


@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_short_and_exact_and_agrees_with_plain_numpy(name):
    ours, plain = TASKS[name]
    (row,) = ours().table.to_dict("records")
    assert len([line for line in inspect.getsourcelines(ours)[0] if line.strip()]) <= 10
    assert row["method"] == "exact"
    assert [row["low"], row["value"], row["high"]] == pytest.approx([plain()] * 3, rel=1e-6)
    assert 0 < abs(row["value"]) < 1
