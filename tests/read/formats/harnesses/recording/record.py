"""Record the tests' logs from the real tools, with mock models. All of the answers are simulated.

Install the tools outside the project, put them on the PATH, and name those to record:

    pip install inspect-ai 'lm_eval[api]' crfm-helm pillow && npm install promptfoo
    unshare --net python tests/read/formats/harnesses/recording/record.py promptfoo lm_eval

`unshare` takes the network away, since promptfoo reports home even that its telemetry is off.
Each tool's logs are packed into one archive, as HELM's folders have names that Windows forbids.
"""

import getpass
import io
import json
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

STRING = rb'(?:[^"\\]|\\.)*+"'
# The tools copy their own source and prose into tracebacks, functions and rubrics.
TOOLS_OWN = re.compile(
    rb'("(?:traceback(?:_ansi)?|definition_path|renderedGradingPrompt)": ?"|"(?=def \w+\())%b'
    % STRING
)
HELMS_CATALOGUES = ("schema.json", "groups.json", "groups_metadata.json")


def outline(value):
    """The shape of a catalogue, with none of its text."""
    if isinstance(value, dict):
        return {key: outline(item) for key, item in list(value.items())[:8]}
    if isinstance(value, list):
        return [outline(item) for item in value[:1]]
    return "" if isinstance(value, str) else value


def scrubbed(data, work):
    """The log without the tool's source or this machine's folders. It must name no host or user."""
    data = TOOLS_OWN.sub(rb'\1"', data)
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
    pack(tool, work)


def pack(tool, work):
    with tarfile.open(HERE.parent / "recorded" / f"{tool}.tar.xz", "w:xz") as archive:
        for path in sorted(path for path in (work / "out").rglob("*") if path.is_file()):
            is_eval = path.suffix == ".eval"
            data = scrubbed_eval(path, work) if is_eval else scrubbed(path.read_bytes(), work)
            if path.name in HELMS_CATALOGUES:
                data = json.dumps(outline(json.loads(data)), indent=2).encode()
            member = tarfile.TarInfo(path.relative_to(work / "out").as_posix())
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            record(name, Path(folder))
