"""Run some code again and again, and kill it one step later each time."""

import os
import subprocess
import sys

import pytest

# Python announces each operation on a file to audit hooks. Forking saves importing every time.
DRIVER = """
import itertools, os, signal, sys
from pathlib import Path

code = sys.argv[1]
exec(code)
print(flush=True)
for line in sys.stdin:
    if not os.fork():
        steps = itertools.count()

        def count(event, arguments):
            is_step = event == "open" or event.startswith(("os.", "shutil.", "fcntl."))
            is_import = event == "open" and str(arguments[0]).endswith((".py", ".pyc"))
            if is_step and not is_import and next(steps) == int(line):
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(count)
        exec(code)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def killed_at_each_step(code, prepare):
    """Call `prepare`, run `code` until it is killed, and yield, until it reaches its end."""
    if not hasattr(os, "fork"):
        pytest.skip("needs POSIX processes")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", DRIVER, code], **pipes) as driver:
        driver.stdout.readline()
        for step in range(10_000):
            prepare()
            print(step, file=driver.stdin, flush=True)
            if (status := int(driver.stdout.readline())) == 0:
                break
            assert status == -9
            yield step
    assert 20 < step < 9_999
