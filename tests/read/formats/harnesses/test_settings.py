import random

import pytest

from calibreport.read.formats.harnesses.settings import described, telling


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"temperature": 1.0, "cot": True}, ["temperature=1", "cot=true"]),
        ({"body": {"template": {"thinking": False}}}, ["thinking=false"]),
        ({"subjects": ["law", "art"], "max_tokens": 0}, ["subjects=law+art", "max_tokens=0"]),
        ({"lora": "llama-3.1-8b", "metric": "pass@1"}, ["lora=llama-3.1-8b", "metric=pass@1"]),
        ({"revision": "0a1b2c3d" * 5}, ["revision=0a1b2c3"]),
        ({"seed": 1, "max_retries": 3, "device": "cuda:1", "stop": None}, []),
        ({"token": "a", "apiKey": "b", "auth": {"password": "c"}, "headers": {"X": "d"}}, []),
    ],
)
def test_how_settings_read(settings, expected):
    assert list(described(settings).values()) == expected


@pytest.mark.parametrize(
    "value",
    [
        "/srv/private/lora",
        "/home/private",
        "private/data.jsonl",
        "C:\\private\\lora",
        "https://private.example/v1",
        "private.example:8000",
        "gpu1.private.example",
        "private@mail.example",
        "Keep this private.",
        "sk-private1234567890",
        "private0123456789abcdef",
        ["Keep this private."],
        {"Keep this private.": 1},
    ],
)
def test_paths_keys_and_prompts_stay_out_of_names(value):
    (name,) = described({"option": value}).values()
    assert "private" not in name
    assert name != described({"option": "/other/lora"})["option"]


@pytest.mark.parametrize("setting", ["host", "user", "system_message", "system_instruction"])
def test_one_word_can_be_a_prompt_or_an_address(setting):
    assert "private" not in described({setting: "private"})[setting]


def test_names_tell_all_set_ups_apart_whatever_their_order():
    rng = random.Random(0)
    for _ in range(200):
        rivals = [described({k: rng.choice([None, 0, 1]) for k in "abcd"}) for _ in range(5)]
        shown = telling(rivals)
        names = {frozenset(shown & rival.items()) for rival in rivals}
        assert len(names) == len({frozenset(rival.items()) for rival in rivals})
        assert telling(rivals[::-1]) == shown
