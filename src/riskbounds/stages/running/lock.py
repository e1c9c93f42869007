"""One run at a time works in a folder. The lock's file names the run's Slurm jobs, which outlive it if it is killed."""

import atexit
import fcntl
import os
import subprocess
from pathlib import Path

from riskbounds.support.files import DRAFTS, Failure

_PATH = Path("results/.lock")


def lock_folder(slurm_prefix: str) -> None:
    """Until this process ends, however it ends. The names of its Slurm jobs, if it has any, start with the prefix."""
    try:
        _PATH.parent.mkdir(exist_ok=True)
        file = os.open(_PATH, os.O_CREAT | os.O_RDWR, 0o666)
    except OSError as error:
        raise Failure(f"cannot write {_PATH}: {error.strerror}") from None
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # unlike flock, this is not passed on to children
    except (BlockingIOError, PermissionError):
        advice = "Wait for it, or use --directory."
        raise Failure(f"another run is working in this folder and holds {_PATH}. {advice}") from None
    except OSError as error:
        raise Failure(f"cannot lock {_PATH}: {error.strerror}. Use --directory on a file system with locks.") from None
    if earlier := os.pread(file, 200, 0).decode(errors="replace").strip():
        _refuse_live_jobs(earlier)
    os.ftruncate(file, 0)
    os.pwrite(file, slurm_prefix.encode(), 0)
    atexit.register(os.ftruncate, file, 0)
    for draft in _PATH.parent.rglob(DRAFTS):
        draft.unlink(missing_ok=True)


def _refuse_live_jobs(prefix: str) -> None:
    try:
        command = ["squeue", "--noheader", "--all", "--format=%i %j"]
        queued = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    except (OSError, subprocess.CalledProcessError) as error:
        raise Failure(
            f"a run on Slurm was killed in this folder, and squeue cannot tell whether its jobs named {prefix}… have "
            f"ended ({str(getattr(error, 'stderr', None) or error).strip()}). If they have, delete {_PATH}."
        ) from None
    if live := dict(line.split(maxsplit=1) for line in queued if line.partition(" ")[2].startswith(prefix)):
        raise Failure(
            f"a run that was killed still has the Slurm jobs {', '.join(live)} in this folder. "
            f"Wait for them, or stop them with: scancel --name {next(iter(live.values()))}"
        )
