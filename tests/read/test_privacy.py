import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibreport.errors import InputError
from calibreport.privacy import public_field, public_name, public_names

ANSWER = {"correct": True, "confidence": 80}


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["/home/me/ckpt-900"], ["ckpt-900"]),
        (["hf//home/me/model/", r"C:\Users\me\other"], ["model", "other"]),
        (["/home/me", "/srv/a b/My Model"], ["~", "My Model"]),
        ([r"\\server\share\m", "s3://bucket/team/n", "../me/o"], ["m", "n", "o"]),
        (["file:///home/me/provider.py"], ["provider.py"]),
        (["https://me:pw@api.example/v1?key=SECRET"], ["api.example/v1"]),
        (
            ["openai/gpt-4.1:free", "hf/org/name", "a:b/c"],
            ["openai/gpt-4.1:free", "hf/org/name", "a:b/c"],
        ),
    ],
)
def test_paths_and_urls_are_cut_down(read, write_rows, names, shown):
    answers = read(write_rows("in.jsonl", [ANSWER | {"model": name} for name in names]))
    assert {run.name.model for run in answers.runs} == set(shown)


# Made up, and put together here so that no scanner takes this file for a leak.
TAIL = "Zq7PRIVATE0x9Yw3Kd8Lm2Np"
PRIVATE = [
    *("/srv/PRIVATE/ckpt", "/home/PRIVATE", "/Users/PRIVATE/", "~/PRIVATE/ckpt", "~PRIVATE/ckpt"),
    *("./PRIVATE/ckpt", "../PRIVATE/ckpt", "$HOME/PRIVATE/ckpt", r"%APPDATA%\PRIVATE\ckpt"),
    *(r"C:\Users\PRIVATE\ckpt", r"C:\Users\Jo PRIVATE", "d:/PRIVATE/ckpt", r"a\PRIVATE\ckpt"),
    *(r"C:\Program Files (x86)\O'PRIVATE\ckpt", r"C:\\PRIVATE\\ckpt", r"\\?\C:\PRIVATE\ckpt"),
    *(r"\\PRIVATE\share\ckpt", "//PRIVATE/share/ckpt", "/srv/My PRIVATE/lr=0.1/ckpt/"),
    *("file:///PRIVATE/a.py", "s3://PRIVATE/run/ckpt", "ssh://me:PRIVATE@host/PRIVATE/ckpt"),
    *("openai-api/local//PRIVATE/me/tuned", "hf/../PRIVATE/ckpt", "vllm//PRIVATE/a:/PRIVATE/b"),
    *("hf/home/PRIVATE/ckpt", "__srv__PRIVATE__ckpt", "%2Fsrv%2FPRIVATE%2Fckpt"),
    *("pretrained=runs/PRIVATE/ckpt", "me@host:/PRIVATE/ckpt", "/données/PRIVATE/模型"),
    *("https://PRIVATE:PRIVATE@example.org/v1", "https://me:PRIVATE/@,PRIVATE@example.org/v1"),
    *("https://PRIVATE@example.org", "me:PRIVATE@example.org/v1", "me:PRIVATE@10.0.0.1"),
    *("http://example.org/?code=PRIVATE#PRIVATE", "example.org/v1?c=PRIVATE"),
    *(f"https://example.org/{TAIL}/v1", "https://me:PRIVATE…0123abcd"),
    *("token=PRIVATE", "HF_TOKEN=PRIVATE", "apiKey = PRIVATE", "key=PRIVATE", "pwd=PRIVATE"),
    *("--api-key PRIVATE", "password='a PRIVATE'", '{"api_key": "PRIVATE"}', "x-api-key: PRIVATE"),
    *(
        "aws_secret_access_key=a/PRIVATE+b",
        "token:PRIVATE1",
        "hf_token: PRIVATE",
        "secret: PRIVATE",
        "sk-123PRIVATE",
        "answer key token=PRIVATE",
    ),
    *("Bearer PRIVATE", "Authorization: Basic PRIVATE==", "Authorization=Bearer PRIVATE"),
    *(prefix + TAIL for prefix in ("sk-", "sk-ant-api03-", "hf_", "ghp_", "gsk_", "xai-", "AIza")),
    *("AKIA" + "PRIVATE012345678", f"eyJ{TAIL}.{TAIL}.PRIVATE", "sk-proj-" + "PRIVATE"),
]
SETTINGS = [
    "m→{}",
    "lora+{}",
    "{}",
    "m ({})",
    "m @ {}",
    "hf (dtype=auto,x={},n=1)",
    "m:{}",
    "['{}', 'b']",
    "a|{} b",
]
ORDINARY = [
    *("openai/gpt-4.1:free", "accounts/fireworks/models/llama-v3p1-8b", "hf.co/org/m:Q4_K_M"),
    *("vertex:claude-3-5-sonnet@20240620", "@cf/meta/llama-3-8b", "us.anthropic.claude-v2:0"),
    *("ft:gpt-4o:org::AbC123xY", "arn:aws:bedrock:us-east-1::foundation-model/m", "pass@1"),
    *("hf (pretrained=org/m,tokenizer=org/t,max_tokens=5,add_bos_token=True,eos_token=</s>)",),
    *(
        "pplx-70b-online",
        "xai-grok-2",
        "hf_llama3",
        "sk-kogpt2",
        "task-oriented2",
        "risk-adjusted1",
    ),
    *("Qwen3 /no_think", "w/ tools", "A / B / C", "yes/no/maybe", "1/2/2025", "org__model"),
    *("per-token: mean", "secret:7b", "answer key shown", "Basic algebra", "monkey=1", "C: drive"),
    *("two-pass decoding", "pass=2", "use_auth_token=True", "__init__", "home/garden", "Why?"),
    *(
        "few-shot/stated",
        "t=0.7,top_p=0.9",
        "~70B",
        "$5/1M tokens",
        "模型/七",
        "50%/50%",
        "C#/.NET/F#",
        "C++/Java/Go",
    ),
]


@pytest.mark.parametrize("private", PRIVATE)
def test_nothing_private_is_shown_wherever_it_sits(private):
    for name in (setting.format(private) for setting in SETTINGS):
        if "…" in private and not name.endswith(private):
            continue  # Only a name's end is ever cut short.
        shown = public_name(name)
        assert "PRIVATE" not in shown + public_field(name), name
        assert public_name(shown) == shown, "converted rows must keep their names"


def test_ordinary_names_stay_as_they_are():
    assert public_names(ORDINARY) == {}


def test_what_is_not_private_stays_readable():
    name = "hf (pretrained=/srv/team/ckpt-500,token=abc,tokenizer=org/t) @ https://a:b@x.org/v1?k=1"
    assert public_name(name)[:-9] == "hf (pretrained=ckpt-500,token=…,tokenizer=org/t) @ x.org/v1"


def test_a_stand_in_outlasts_a_new_key_and_new_neighbours():
    name = "hf (pretrained=/srv/{}/final,token={})".format
    base, head = (
        public_names([name("a", "old")]),
        public_names([name("a", "new"), name("b", "new")]),
    )
    assert base[name("a", "old")] == head[name("a", "new")] != head[name("b", "new")]


def test_paths_with_one_ending_differ_by_a_checksum_and_not_by_their_folders():
    paths = ["/home/PRIVATE1/last", "/home/PRIVATE2/last"]
    shown = public_names(paths)
    assert [name[:-8] for name in set(shown.values())] == ["last "] * 2
    assert public_names([*paths, "last", "/srv/x/last"]).items() >= shown.items()


@given(
    st.lists(st.lists(st.sampled_from([*PRIVATE, *ORDINARY, " ", "m"]), max_size=3).map("".join))
)
def test_distinct_names_stay_distinct(names):
    shown = public_names(names)
    assert len({shown.get(name, name) for name in names}) == len(set(names))


def test_every_part_of_a_runs_name_is_covered(read, write_rows):
    names = {"model": "m (key=PRIVATE)", "benchmark": "/PRIVATE/b", "variant": "p=~/PRIVATE/p.txt"}
    assert "PRIVATE" not in repr(read(write_rows("m.jsonl", [ANSWER | names])))


def test_urls_that_differ_only_in_their_secrets_stay_apart():
    shown = public_names(f"https://api.example/v1?key=SECRET{n}" for n in range(2)).values()
    assert len(set(shown)) == 2
    assert "SECRET" not in "".join(shown)


@pytest.mark.parametrize("text", ["Name the codeword of project {}.", "codeword {}"])
@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize(("questions", "repeat"), [(20, "attempt"), (15, "model"), (12, None)])
def test_questions_in_task_never_name_a_benchmark(
    read, write_rows, text, has_ids, questions, repeat
):
    rows = [
        ANSWER
        | {"task": text.format(n)}
        | ({"id": n} if has_ids else {})
        | ({repeat: k} if repeat else {})
        for k in range(3 if repeat else 1)
        for n in range(questions)
    ]
    options = {"field": {"id": "task"}} if repeat == "attempt" and not has_ids else {}
    assert {run.name.benchmark for run in read(write_rows("m.jsonl", rows), **options).runs} == {
        "results"
    }


def test_many_small_tasks_are_still_benchmarks(read, write_rows):
    rows = [ANSWER | {"task": f"subject_{t}", "id": n} for t in range(30) for n in range(4)]
    assert len(read(write_rows("m.jsonl", rows)).runs) == 30


@pytest.mark.parametrize(
    "extra",
    [{"rubric": {"Mentions SECRET. Twice": {"passed": True}}}, {"top": {"SECRET": {"conf": 0.5}}}],
)
def test_keys_that_are_data_stay_out_of_the_account(read, write_rows, extra):
    (source,) = read(write_rows("m.jsonl", [ANSWER | extra])).sources
    assert "SECRET" not in repr(source)


def test_attempts_with_no_question_id_are_refused_but_retry_counts_are_not(read, write_rows):
    rounds = write_rows(
        "a.jsonl", [ANSWER | {"slug": n, "epoch": k} for n in range(10) for k in range(3)]
    )
    with pytest.raises(InputError, match="--field id=NAME"):
        read(rounds)
    assert len(set(read(rounds, field={"id": "slug"}).runs[0].question)) == 10
    assert len(set(read(rounds, set={"attempt": 1}).runs[0].question)) == 30
    retries = write_rows(
        "b.jsonl", [ANSWER | {"id": n, "attempt": 1 + (n % 5 == 0)} for n in range(50)]
    )
    assert len(read(retries).runs[0].grade) == 50


def test_slices_lose_their_paths_too(read, write_rows):
    rows = [ANSWER | {"source": f"/home/me/{name}.csv"} for name in "ab"]
    (run,) = read(write_rows("m.jsonl", rows), by=["source"]).runs
    assert run.slices["source"].values == ("a.csv", "b.csv")


def test_a_scorer_keeps_its_name_and_a_rubric_does_not():
    assert public_field("scores.hle/json_judge.confidence") == "scores.hle/json_judge.confidence"
    assert public_field("scores.says it is Lima.confidence") == "scores.*.confidence"
    assert public_field("scores.team/plans/layoffs") == "scores.*"
