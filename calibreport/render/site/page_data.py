"""The data that the page's script draws from, gathered as the templates place their figures."""

import base64
import gzip
from collections.abc import Iterable

import msgspec

from calibreport.analysis.results import Report
from calibreport.charts import theme
from calibreport.charts.catalogue import Catalogue
from calibreport.charts.figure import Figure, Spec, Subject
from calibreport.charts.labels import titles
from calibreport.render.content.profiles import profiles
from calibreport.render.site.markup import benchmark_address


class PageData:
    """A subject is stored once, however many figures have rows about it."""

    def __init__(self, definitions: dict[str, Spec], models: dict[str, str], figures: Catalogue):
        """`models` gives the name that is shown for each model's own."""
        self._figures = figures
        self._subjects: dict[Subject, int] = {}
        self._traces: dict[str, list[tuple[int, object]]] = {}
        self._content: dict[str, object] = {
            "definitions": definitions,
            "config": theme.CONFIG,
            "grid": theme.GRID_MEASURES,
            "legendColumn": theme.LEGEND_COLUMN,
            "models": [
                {"name": model, "label": label, "colour": figures.colours(model)}
                for model, label in models.items()
            ],
            "benchmarks": [],
            "profiles": [],
        }

    def add(self, key: str, figure: Figure) -> str:
        """Keep a figure's traces, and give back their key."""
        self._traces[key] = [(self._number(subject), values) for subject, values in figure.traces]
        return key

    def describe(self, report: Report) -> None:
        """Keep what the views of a model, and of runs side by side, are made from."""
        shown = titles(benchmark.label for benchmark in report.benchmarks)
        self._content["benchmarks"] = [
            {
                "name": each.name,
                "label": each.label,
                "title": shown[each.label],
                "address": benchmark_address(each.name),
                "bins": self._figures.binning(each.runs),
                "runs": [self._number(self._figures.subject(run)) for run in each.runs],
            }
            for each in report.benchmarks
        ]
        self._content["profiles"] = list(map(profiles(report).get, report.models))

    def packed(self, helps: Iterable[str]) -> str:
        subjects = [subject._asdict() for subject in self._subjects]
        content = self._content | {
            "subjects": subjects,
            "traces": self._traces,
            "helps": list(helps),
        }
        return packed(msgspec.json.encode(content))

    def _number(self, subject: Subject) -> int:
        return self._subjects.setdefault(subject, len(self._subjects))


def packed(content: bytes) -> str:
    """As gzip in base 64, in which no user's text can end the element that holds it."""
    return base64.b64encode(gzip.compress(content, compresslevel=4, mtime=0)).decode()
