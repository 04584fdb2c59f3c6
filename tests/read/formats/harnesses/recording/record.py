"""Record the tests' logs from the real tools, with mock models. All of the answers are simulated.

Install the tools outside the project, put them on the PATH, and name those to record:

    pip install inspect-ai 'lm_eval[api]' crfm-helm pillow && npm install promptfoo
    unshare --net python tests/read/formats/harnesses/recording/record.py promptfoo lm_eval

`unshare` takes the network away, since promptfoo reports home even that its telemetry is off.
Each tool's logs are packed into one archive, as HELM's folders have names that Windows forbids.
"""

import getpass
import io
import os
import re
import socket
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
QUIET = {
    **dict.fromkeys(("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"), "1"),
    **{f"PROMPTFOO_DISABLE_{what}": "1" for what in ("TELEMETRY", "UPDATE", "SHARING")},
    "PYTHONDONTWRITEBYTECODE": "1",
}


def scrubbed(data, work):
    """The log without this machine's folders. Its host and user must not be there at all."""
    for folder in (work, HERE, sys.prefix, sys.base_prefix, Path.home()):
        data = data.replace(os.fsencode(folder), b".")
    data = re.sub(rb'(?:file://)?/[^\s"()]*/node_modules/', b"node_modules/", data)
    for word in (socket.gethostname(), getpass.getuser()):
        if re.search(rb"[/@]%b\b" % re.escape(word.encode()), data):
            sys.exit(f"a log names {word}")
    return data


def scrubbed_eval(path, work):
    from backports.zstd import zipfile

    packed = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(packed, "w") as new:
        for member in old.infolist():
            # Left unpacked, the logs shrink far more in the archive.
            new.writestr(member, scrubbed(old.read(member), work), zipfile.ZIP_STORED)
    return packed.getvalue()


def record(tool, work):
    homes = {"PROMPTFOO_CONFIG_DIR": str(work / "home"), "HF_HOME": str(work / "home")}
    script = [sys.executable, HERE / f"run_{tool}.py"]
    subprocess.run(script, cwd=work, env=os.environ | QUIET | homes, check=True)
    with tarfile.open(HERE.parent / "recorded" / f"{tool}.tar.xz", "w:xz") as archive:
        for path in sorted(path for path in (work / "out").rglob("*") if path.is_file()):
            is_eval = path.suffix == ".eval"
            data = scrubbed_eval(path, work) if is_eval else scrubbed(path.read_bytes(), work)
            member = tarfile.TarInfo(path.relative_to(work / "out").as_posix())
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            record(name, Path(folder))
