from hypothesis import given
from hypothesis import strategies as st

from calibreport.charts.colours import Colours
from calibreport.charts.labels import LINE_WIDTH, text_width, titles

LONG = "meta-llama/Meta-Llama-3.1-{}-Instruct-Turbo-step-{}-AWQ-INT4"


def test_nearly_equal_names_keep_the_words_that_differ():
    parts = [(size, step) for size in ("8B", "70B", "405B") for step in range(500, 10_500, 500)]
    shown = titles(LONG.format(*each) for each in parts)
    for (size, step), title in zip(parts, shown.values(), strict=True):
        assert title == f"…{size}…step-{step}…"
        assert all(text_width(line) <= LINE_WIDTH for line in title.split("\n"))


@given(
    st.sets(
        st.lists(
            st.sampled_from(["ab-", "x" * 20, "模型", " 7", "/"]), min_size=1, max_size=30
        ).map("".join),
        max_size=12,
    )
)
def test_different_names_never_look_the_same(names):
    shown = titles(names).values()
    assert len({title.replace("\n", "") for title in shown}) == len(names)
    assert all(title.count("\n") <= 1 for title in shown)


def test_adding_a_model_recolours_nothing():
    models = ["lab/a", "plain", "zeta"]
    few = Colours([(model, None) for model in models], {})
    more = Colours([(model, None) for model in ["aardvark", "lab/b", *models]], {})
    assert list(map(few, models)) == list(map(more, models))


def test_the_organisation_gives_the_colour_or_else_the_part_before_a_slash():
    colour = Colours([], {"named": "Lab", "lab/moved": "Elsewhere"})
    assert colour("lab/a") == colour("lab/b") == colour("named") != colour("lab/moved")
    assert len({colour(name) for name in ("gpt-4o", "claude-3", "gemini", "Llama-3", "qwen3")}) == 5


def test_the_variants_of_a_lone_model_have_a_colour_each():
    colour = Colours([("m", variant) for variant in "abc"], {})
    assert len({colour("m", variant) for variant in "abc"}) == 3
