"""Record what a release stores and offers. See README.md."""

import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import simulation
import yaml

import calibreport
from calibreport.cli import main
from calibreport.folder import write_site

FRAMES = {
    "Analysis": ["metrics", "curves", "thresholds", "slices", "changes", "overview", "examples"],
    "Changes": ["changes", "added", "lost"],
}


def run(*arguments, **variables):
    command = [Path(sys.executable).with_name("calibreport"), *arguments]
    return subprocess.check_output(command, env=os.environ | variables)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def record_results():
    for name, text in simulation.results().items():
        write(f"data/{name}", text)
    run("convert", "data", "-o", "converted", "--keep", "topic")
    run("build", "data", "-o", "site", "--by", "topic")
    sides = ["converted/quiz/sim_modest--plain.jsonl", "converted/quiz/sim_modest--urged.jsonl"]
    Path("comparison.json").write_bytes(run("compare", *sides, "--format", "json"))

    names = json.loads(Path("site/.calibreport.json").read_bytes())["files"]
    site = {name: Path("site", name).read_text(encoding="utf-8") for name in names}
    page = site["index.html"].rpartition("<!-- calibreport ")[0]
    site["index.html"] = re.sub(r"(?s)(<script[^>]*>).*?(</script>)", r"\1\2", page)
    write_site(Path("site"), site)


def record_run():
    write("run/questions.jsonl", simulation.jsonl(simulation.QUESTIONS))
    os.chdir("run")
    with tempfile.TemporaryDirectory() as home, simulation.scripted_model():
        folders = dict.fromkeys(["HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"], home)
        run(*simulation.RUN, **simulation.SERVER_VARIABLES, **folders)
        (store,) = Path(home, "calibreport/replies").iterdir()
        shutil.copy(store, "replies.sqlite")
    os.chdir("..")


def record_manual(checkout):
    for page in [checkout / "README.md", *checkout.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        if blocks := re.findall(r"(?ms)^```(?:sh|python)\n.*?^```\n", text):
            write(f"manual/{page.stem.lower()}.md", "\n".join(blocks))


def record_interface(checkout):
    analysis = calibreport.analyse("data", by="topic", examples=1)
    objects = {
        "Analysis": analysis,
        "Changes": calibreport.compare(
            ["data/bold.jsonl", "data/survey.csv"], ["data/bold.jsonl", "data/marks.jsonl"]
        ),
    }
    action = yaml.safe_load((checkout / "action.yml").read_text())
    interface = {
        "options": {
            name: {
                flag: {
                    "values": 0 if option.is_flag else option.nargs,
                    "repeatable": option.multiple,
                    "choices": list(getattr(option.type, "choices", [])),
                }
                for option in main.commands[name].params
                for flag in option.opts
                if flag.startswith("-")
            }
            for name in sorted(main.commands)
        },
        "names": sorted(calibreport.__all__),
        "parameters": {
            name: [
                each.name
                for each in inspect.signature(function).parameters.values()
                if each.kind is each.POSITIONAL_OR_KEYWORD
            ]
            for name in sorted(calibreport.__all__)
            if inspect.isfunction(function := getattr(calibreport, name))
        },
        "columns": {
            kind: {name: list(getattr(objects[kind], name)) for name in names}
            for kind, names in FRAMES.items()
        },
        "action": {
            "inputs": {name: each["default"] for name, each in action["inputs"].items()},
            "outputs": list(action["outputs"]),
        },
    }
    write("interface.json", json.dumps(interface, indent=1) + "\n")


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    os.chdir(sys.argv[1])
    record_results()
    record_run()
    record_manual(Path(calibreport.__file__).parents[1])
    record_interface(Path(calibreport.__file__).parents[1])
