"""Files to bring, and what the app does with an upload."""

from io import BytesIO
from zipfile import ZipFile

import cbdtw_core as cb
from cbdtw_core.ui.state.sources import File, sample
from tests import naive

SIGNATURES = {series.name: series for series in sample("signatures")}


def table(seed, header="u,v,w", length=50):
    rows = naive.walk(seed, length, header.count(",") + 1).round(4)
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode()


def csv(name, seed, header="u,v,w"):
    return File(f"{name}.csv", table(seed, header))


def signature(name, like):
    return File(f"{name}.TXT", cb.write_svc2004(SIGNATURES[like]).encode())


def zipped(name, seeds, **shape):
    with ZipFile(file := BytesIO(), "w") as archive:
        for seed in seeds:
            archive.writestr(f"{'odd' if seed % 2 else 'even'}/run{seed}.csv", table(seed, **shape))
    return File(f"{name}.zip", file.getvalue())


def read(workspace):
    for source in workspace.shelf:
        if source.is_unread:
            workspace.settle(source.id, source.read())


def bring(workspace, pick, *files):
    workspace.bring(files, pick)
    read(workspace)
    return next(source for source in workspace.shelf if source.files == files)
