"""The columns that are the same for every signal of a file: the question, the attempt and so on."""

from collections.abc import Iterator, Sequence

import numpy as np
from xxhash import xxh3_64

from calibreport.ids import ROW_KEYS
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.inference.questions import input_keys
from calibreport.read.mapping.inference.run_names import name_codes
from calibreport.read.mapping.roles import matches
from calibreport.read.runs.signals import SignalValues
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import Array, attempt_number, codes_in, hashed


def question_keys(
    file: Input, survey: Survey, mapping: FileMapping, values: Sequence[SignalValues]
) -> Array:
    """A row with no id is a question of its own."""
    if mapping.inputs:
        keys = input_keys(survey, *mapping.inputs)
    else:
        keys = survey.column("id", *mapping.fields.get("id", ()))
    if keys.all():
        return keys
    # The content enters, so that two versions of one file are not paired by row.
    digest = xxh3_64(file.name.encode())
    for each in values:
        digest.update(each.grades.tobytes() + np.nan_to_num(each.stated["number"]).data)
    first = digest.intdigest() % (ROW_KEYS // 2) + 1
    return np.where(keys, keys, np.arange(first, first + survey.size, dtype=np.uint64))


def plain_columns(survey: Survey, mapping: FileMapping) -> Iterator[tuple[str, Array]]:
    if "attempt" in mapping.fields:
        yield "attempt", survey.column("attempt", *mapping.fields["attempt"])
    elif "attempt" in mapping.fixed:
        yield "attempt", np.full(survey.size, attempt_number(mapping.fixed["attempt"]), np.uint32)
    for (kind, name), array in survey.arrays.items():
        if kind in ("text", "kept"):
            yield f"{kind} {name}", array


def slice_columns(
    file: Input, survey: Survey, by: Sequence[str]
) -> tuple[dict[str, Array], dict[int, str]]:
    """A column of hashes for each field to slice by, and the text of each hash."""
    columns, texts = {}, {}
    for name in by:
        if found := [field for field in matches(name, survey.fields) if survey.has("name", field)]:
            codes, hashes = name_codes(survey, found[0]), np.zeros(len(survey.names), np.uint64)
            for code in codes_in(codes):
                text = file.options.renamed(survey.names[code])
                hashes[code] = key = hashed(text)
                texts[key] = text
            columns[f"by {name}"] = hashes[codes]
    return columns, texts
