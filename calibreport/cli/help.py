"""--help, with the options under headings."""

import click

_HEADINGS = {
    "The report": "by common rank_by baseline_variant examples threshold risk bins min_bin "
    "error_bars title",
    "Gates": "fail_on_regression tolerance max_calibration_error min_accuracy",
    "Asking": "prompt attempts limit setting model_arg",
    "Grading": "judge judge_setting key_style",
    "Reading: fields and names": "field set layout join rename",
    "Reading: grades": "match positive grade pass_mark ungraded questions",
    "Reading: confidence": "scale missing_confidence",
    "Reading: rows and files": "where duplicates skip_invalid exclude encoding config",
}
_HEADING_OF = {name: heading for heading, names in _HEADINGS.items() for name in names.split()}


class SectionedCommand(click.Command):
    """Options that have no heading of their own come first."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {name: [] for name in ("Options", *_HEADINGS)}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections[_HEADING_OF.get(parameter.name or "", "Options")].append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records, col_max=26)
