"""--help, with the options under headings."""

from collections.abc import Callable

import click

_HEADINGS = {
    "The report": "title by common rank_by baseline_variant examples",
    "Thresholds and bins": "risk threshold bins min_bin error_bars",
    "Gates": "fail_on_regression tolerance allow_empty_base max_calibration_error min_accuracy",
    "Asking": "prompt attempts limit setting model_arg",
    "Grading": "judge judge_setting key_style",
    "Reading: fields and names": "field set layout join rename",
    "Reading: grades": "match grade pass_mark positive ungraded questions",
    "Reading: confidence": "scale missing_confidence",
    "Reading: rows and files": "where duplicates skip_invalid exclude encoding config",
}


class SectionedCommand(click.Command):
    """An option that has no heading, or would stand alone under one, comes first."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {
            parameter.name: _noting_repeats(parameter, *record)
            for parameter in self.get_params(ctx)
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx))
        }
        sections = {}
        for heading, names in _HEADINGS.items():
            present = [name for name in names.split() if name in records]
            if len(present) > 1:
                sections[heading] = [records.pop(name) for name in present]
        for heading, section in {"Options": list(records.values()), **sections}.items():
            with formatter.section(heading):
                formatter.write_dl(section, col_max=26)


def _noting_repeats(option: click.Option, usage: str, text: str) -> tuple[str, str]:
    return usage, f"{text}  [repeatable]" if option.multiple else text


def command(function: Callable[..., None]) -> click.Command:
    return click.command(cls=SectionedCommand)(function)
