import subprocess
import sys
import time

import numba

from cbdtw_core.cli import waiting


def test_only_a_command_that_compiles_says_so_and_starts_one_helper(monkeypatch, tmp_path, capsys):
    subprocess.run(waiting._AHEAD, cwd=tmp_path, check=True)
    log = tmp_path / "log"
    monkeypatch.setattr(waiting, "THREADS", 2)
    monkeypatch.setattr(waiting, "_AHEAD", (sys.executable, "-c", f"open({str(log)!r}, 'a').write('began')"))
    with waiting.explained_wait():
        pass
    assert not log.exists()
    with waiting.explained_wait():
        assert numba.njit(lambda: 1)() + numba.njit(lambda: 2)() == 3
        time.sleep(1.3)
    assert (log.read_text(), capsys.readouterr().err.count("Compiling")) == ("began", 1)
