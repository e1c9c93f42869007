import numpy as np
import pandas as pd
import pytest

from riskbounds.stages import rows
from riskbounds.stages.storage import store
from riskbounds.support.files import BadFile, replacing


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(BadFile, match=r"cannot write .*a: disk full"), replacing(tmp_path / "a") as draft:
        draft.write_text("ne")
        raise OSError("disk full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


@pytest.mark.parametrize("damage", ["truncated", "flipped", "foreign", "other stage", "newer"])
def test_an_unsound_file_is_named(tmp_path, monkeypatch, damage):
    path = tmp_path / "t.parquet"
    with monkeypatch.context() as patch:
        patch.setattr(store, "FORMAT_VERSION", store.FORMAT_VERSION + (damage == "newer"))
        stage = "data" if damage == "other stage" else "erm"
        store.write(str(path), stage, [{"risk": np.random.default_rng(0).random(1000)}])
    content = bytearray(path.read_bytes())
    content[4000] ^= damage == "flipped"
    path.write_bytes(content[:-20] if damage == "truncated" else content)
    if damage == "foreign":
        pd.DataFrame({"risk": [0.5]}).to_parquet(path)
    with pytest.raises(BadFile, match=r"t\.parquet"):
        store.read(str(path), "erm")


def test_a_table_that_changes_during_the_run_is_not_cached_under_the_old_digest(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,0\n2,1\n")
    with pytest.raises(BadFile, match="changed after the run began"):
        rows.run(str(tmp_path / "out"), {"path": str(tmp_path / "t.csv"), "target": "y"}, "an older digest")
    assert not (tmp_path / "out").exists()
