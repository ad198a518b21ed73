import json

import pytest

from tinyml.host.cli import main


@pytest.fixture
def tinyml(capsys, tmp_path, monkeypatch):
    """Run the command line in an empty folder. Returns its output, or for a mistake its message."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        code, (out, err) = main([str(word) for word in words]), capsys.readouterr()
        assert code == status, err or out
        if status == 2:
            assert err.count("\n") == 1 and not out
            return err
        return json.loads(out) if "--json" in words else out

    return run
