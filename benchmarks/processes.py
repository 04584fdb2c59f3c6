"""The time and memory of a whole command, its workers included."""

import compileall
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

import calibreport

Command = Sequence[str | Path]

CALIBREPORT = Path(sys.executable).with_name("calibreport")


def compile_package() -> None:
    """As pip does. A checkout under PYTHONDONTWRITEBYTECODE would compile in every process."""
    compileall.compile_dir(Path(calibreport.__file__).parent, quiet=1)


def seconds(command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - start


def median_seconds(
    commands: Sequence[Command], repeats: int, before_each: Callable[[], object] = lambda: None
) -> list[float]:
    """The commands take turns, so that a busy spell on the machine slows them alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(repeats):
        for own, command in zip(times, commands, strict=True):
            before_each()
            own.append(seconds(command))
    return list(map(median, times))


def peak_megabytes(command: Command) -> float:
    """The largest sum of resident memory over the process and its children, polled every 5 ms."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                # Between fork and exec, a child would count its parent's memory a second time.
                own = {tuple(each.cmdline()) == tuple(process.cmdline()) for each in family[1:]}
                if True not in own:
                    peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.005)
    return peak / 1e6
