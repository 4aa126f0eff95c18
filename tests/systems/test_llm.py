"""`llm` against a scripted server on the loopback address."""

import json
import math
import os
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import pandas
import pytest

import senseval
from chat_server import CUT, ChatServer, Raw, completion
from helpers import DEMO, answers_of, cli, cli_json, frame, write
from senseval.systems.llm import server as server_module
from senseval.systems.llm.address import Address

KEY = "sk-made-up-for-the-tests"
TEST = pandas.read_csv(DEMO / "test.csv")


@pytest.fixture(autouse=True)
def _nothing_cached_and_short_pauses(empty_cache, monkeypatch):
    monkeypatch.setattr(server_module, "FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@pytest.fixture
def server():
    with ChatServer() as running:
        yield running


def number_of(words, prompt):
    return re.search(rf"^(\d+)\. {words}", prompt, re.MULTILINE)[1]


def knowing(request):
    """The contexts of `small_task` spell their own sense."""
    return number_of(re.search(r"\]\] means (\w+)", request.prompt)[1], request.prompt)


def small_task(size=6):
    rows = [(sense, f"means {sense} n{number}") for number, sense in enumerate(["aa", "bb", "cc"] * (size // 3))]
    train = [(sense, f"means {sense} taught{number}") for number, sense in enumerate(["aa", "aa", "aa", "bb", "cc"])]
    return {"train": frame(train), "test": frame(rows, "t")}


def run(server, options="", size=6, **settings):
    return senseval.run(systems=server.spec(options), **small_task(size), **settings)


def entry(result):
    assert not result.failures
    return result.boards[0].entries[0]


def choice(**fields):
    return Raw(200, json.dumps({"choices": [fields]}))


def error(status, **fields):
    return Raw(status, json.dumps({"error": fields}))


def first_time(script, then=knowing):
    """Each prompt meets `script` once."""
    seen = set()
    return lambda request: then(request) if request.prompt in seen else seen.add(request.prompt) or script(request)


def test_the_prompt_shows_the_marked_context_and_all_that_is_known_of_each_sense(server):
    dictionary = "item,sense,gloss,examples,synonyms\nw.n,a,a fish,one w|two,perch\nw.n,b,a {{ voice }},,\n"
    senseval.run(systems=server.spec(), test=frame([("a", "isn't here.")]), dictionary=write("d.csv", dictionary))
    (request,) = server.requests
    assert "\n[[w]] isn't here.\n" in request.prompt
    assert '1. a fish (synonyms: perch) Examples: "one w"; "two"\n2. a {{ voice }}\n' in request.prompt
    assert request.body == {"model": "mock", "messages": request.body["messages"], "temperature": 0, "logprobs": True}


def test_an_instance_with_one_candidate_and_a_repeated_prompt_cost_nothing(server):
    train = pandas.concat([frame([("aa", "x"), ("bb", "y")]), frame([("only", "z")], "o").assign(item="v.n")])
    test = pandas.concat([frame([("aa", "same")] * 2, "t"), frame([("only", "q")], "u").assign(item="v.n")])
    assert senseval.run(systems=server.spec(), train=train, test=test).leaderboard().f1[0] == 1
    assert len(server.requests) == 1


def test_the_manifest_records_the_prompt_and_the_cost_and_a_rerun_is_free(server):
    server.script = knowing
    assert run(server, out="run", report=False).leaderboard().f1[0] == 1
    (account,) = json.loads(Path("run/manifest.json").read_text())["tasks"][0]["entries"][0]["accounts"]
    assert "{{ context }}" in account["prompt"]
    assert [account[name] for name in ("requests", "cached", "prompt_tokens", "completion_tokens")] == [6, 0, 60, 12]
    assert "6 requests used 60 prompt and 12 completion tokens" in "".join(senseval.open_run("run").notes)
    assert entry(run(server, "concurrency=2, label=again")).accounts[0]["cached"] == len(server.requests) == 6


def test_the_cache_tells_addresses_models_prompts_and_parameters_apart(server):
    write("own.txt", "{{ context }}?\n{{ choices }}")
    specs = [server.spec(), server.spec("top_k=3"), server.spec("template=own.txt"), server.spec().replace("mock", "b")]
    senseval.run(systems=specs, **small_task())
    with ChatServer() as other:
        run(other)
    assert (len(server.requests), len(other.requests)) == (24, 6)


def test_further_parameters_are_sent_and_mistakes_refused(server):
    run(server, """temperature=0.7, max_tokens=5, stop=["\\n"], reasoning_effort=low, logprobs=none""", seeds=2)
    sent = {name: value for name, value in server.requests[-1].body.items() if name not in ("model", "messages")}
    assert sent == {"temperature": 0.7, "max_tokens": 5, "stop": ["\n"], "reasoning_effort": "low", "seed": 1}
    for options, words in (("shot=2", "did you mean 'shots'"), ("stream=true", "itself"), ("concurrency=0", "from 1")):
        with pytest.raises(senseval.UsageError, match=words):
            run(server, options)


def test_there_is_no_default_host(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert "needs the option url=" in cli("run", "demo", "-s", "llm(model=m)").stderr


def test_shots_come_from_training_data_and_cover_the_senses(server):
    server.script = knowing
    run(server, "shots=3, shuffle=true")
    for request in server.requests:
        questions, answers = request.body["messages"][:-1:2], request.body["messages"][1::2]
        senses = [re.search(r"means (\w+) taught", question["content"])[1] for question in questions]
        assert sorted(senses) == ["aa", "bb", "cc"]
        assert [answer["content"] for answer in answers] == [
            number_of(sense, question["content"]) for sense, question in zip(senses, questions, strict=True)
        ]


def test_a_shuffle_is_seeded_and_shows_a_bias_for_the_first_place(server):
    plain, shuffled, other = (
        entry(run(server, options, 30)) for options in ("", "shuffle=true", "shuffle=true, seed=1")
    )
    assert set(plain.answers.senses) == {"aa"} and set(shuffled.answers.senses) == {"aa", "bb", "cc"}
    assert other.answers.text != shuffled.answers.text == entry(run(server, "shuffle=true", 30)).answers.text
    server.script = knowing
    assert run(server, "shuffle=true, top_k=1", 30).leaderboard().f1[0] == 1


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{context}", "double braces"),
        ("{{ contxt }}", "did you mean 'context'"),
        ("a\n{% for %}", "own.txt, line 2"),
    ],
)
def test_a_bad_template_is_refused_before_any_request(server, template, words):
    with pytest.raises(senseval.DataError, match=words):
        run(server, f"template={write('own.txt', template)}")
    assert not server.requests


def test_empty_and_rambling_replies_are_counted_abstentions(server):
    replies = [completion(None), "", "Words mean many things.", completion("Well,", finish_reason="length"), "1", "9"]
    server.script = lambda request: replies[int(re.search(r" n(\d)", request.body["messages"][0]["content"])[1])]
    result = run(server)
    assert result.leaderboard().attempted[0] == 1
    assert "5 instances got no reply that could be read; 1 of those were cut off" in "".join(result.notes)
    assert len(server.requests) == 6 + 5


def test_confidence_comes_from_log_probabilities_and_serves_the_dial(server):
    server.script = lambda request: completion(knowing(request), [(knowing(request), math.log(0.8))])
    assert run(server).predictions().confidence.tolist() == pytest.approx([0.8] * 6)
    task = small_task(90)
    dialled = senseval.run(systems=server.spec("precision=0.9"), train=task["test"], test=task["train"])
    assert dialled.leaderboard().coverage[0] == 1
    assert entry(dialled).accounts[0]["requests"] == len(server.requests) - 6 == 89


def test_a_server_that_refuses_log_probabilities_is_asked_without(server):
    server.script = lambda request: Raw(400, "logprobs is not supported") if "logprobs" in request.body else "1"
    result = run(server, "concurrency=1")
    assert result.predictions().confidence.isna().all() and result.leaderboard().coverage[0] == 1
    assert len(server.requests) == 7


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(lambda request: Raw(429), id="429"),
        pytest.param(lambda request: Raw(500), id="500"),
        pytest.param(lambda request: time.sleep(1.5) or "1", id="time-out"),
        pytest.param(lambda request: CUT, id="cut connection"),
        pytest.param(lambda request: Raw(200, "<html>busy</html>"), id="not JSON"),
        pytest.param(lambda request: Raw(200, '{"choices": []}'), id="no choices"),
        pytest.param(lambda request: completion("", finish_reason="error"), id="error"),
        pytest.param(lambda request: completion("1", finish_reason="abort"), id="abort"),
        pytest.param(lambda request: choice(message={"content": "1"}, error={"code": 502}), id="error in the choice"),
    ],
)
def test_a_fault_that_passes_costs_nothing_and_one_that_persists_fails_the_system(server, fault):
    server.script = fault
    failed = senseval.run(systems=[server.spec("timeout=0.5, retries=1"), "mfs"], **small_task())
    assert list(answers_of(failed)) == ["mfs"] and "in 2 tries" in failed.failures[0].cause
    server.script = first_time(fault)
    assert run(server, "timeout=1").leaderboard().f1[0] == 1


def test_retry_after_holds_back_every_request(server):
    server.script = lambda request: (
        Raw(429, headers=[("Retry-After", "1")]) if request is server.requests[0] else slowly()
    )

    def slowly():
        time.sleep(0.3)
        return "1"

    assert not run(server, "concurrency=2").failures
    assert min(request.time for request in server.requests[2:]) - server.requests[0].time >= 1
    server.script = lambda request: Raw(429, headers=[("Retry-After", "3600")])
    assert "in 60 minutes" in run(server, "top_k=1").failures[0].cause


def test_requests_run_at_once(server):
    together = threading.Barrier(6, timeout=20)
    server.script = lambda request: str(together.wait() * 0 + 1)
    assert not run(server, "retries=0").failures


def test_a_failure_late_in_the_run_loses_no_reply(server):
    server.script = lambda request: knowing(request) if len(server.requests) <= 27 else Raw(400, "over your budget")
    (failure,) = run(server, "concurrency=1", 30).failures
    assert "over your budget" in failure.cause and "holds the 27 replies" in failure.cause
    server.script, server.requests = knowing, []
    assert run(server, "", 30).leaderboard().f1[0] == 1
    assert len(server.requests) == 3


def test_a_rerun_after_a_kill_repeats_no_finished_request(server):
    hanging, killed = threading.Semaphore(0), threading.Event()

    def hang_after_ten(request):
        if server.requests.index(request) >= 10:
            hanging.release()
            killed.wait(60)
        return "1"

    server.script = hang_after_ten
    arguments = ["run", "demo", "-s", server.spec("concurrency=3"), "--no-report"]
    with subprocess.Popen([sys.executable, "-m", "senseval", *arguments], env=os.environ) as running:
        assert all(hanging.acquire(timeout=60) for _ in range(3))
        running.kill()
    killed.set()
    finished = {request.prompt for request in server.requests[:10]}
    server.requests.clear()
    assert cli_json(*arguments)[0]["coverage"] == 1
    assert len(server.requests) == len(TEST) - 10
    assert finished.isdisjoint(request.prompt for request in server.requests)


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_the_key_reaches_the_server_and_no_file_or_message(server, monkeypatch, status):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    server.script = lambda request: Raw(status, completion(f"1. You sent {request.headers['authorization']}").body)
    done = cli("run", "demo", "-s", server.spec(), "-s", "mfs", "--no-report")
    assert done.exit_code == (status != 200)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in done.output + done.stderr
    assert not [path for path in Path().rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


def test_openais_key_goes_to_no_other_provider_unless_it_is_named(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert Address("https://api.openai.com/v1", None).key() == KEY
    assert Address("https://other.example/v1", None).key() == Address("https://localhost.example/v1", None).key() == ""
    assert Address("https://other.example/v1", "OPENAI_API_KEY").key() == KEY


@pytest.mark.parametrize(
    "options",
    [f"url=http://me:{KEY}@127.0.0.1/v1", f"url=http://127.0.0.1/v1?key={KEY}"]
    + [f"url=http://127.0.0.1/v1, {name}={KEY}" for name in ("api_key", "key_env")],
)
def test_a_key_in_the_spec_is_refused_and_not_repeated(options):
    done = cli("run", "demo", "-s", f"llm(model=m, {options})")
    assert done.exit_code == 2 and KEY not in done.stderr


def test_text_follows_no_redirect_and_no_proxy_away_from_a_local_server(server, monkeypatch):
    with ChatServer() as other:
        monkeypatch.setenv("HTTP_PROXY", other.url.removesuffix("/v1"))
        monkeypatch.delenv("NO_PROXY", raising=False)
        monkeypatch.delenv("no_proxy", raising=False)
        server.script = lambda request: Raw(307, headers=[("Location", f"{other.url}/chat/completions")])
        assert "redirect" in run(server).failures[0].cause
    assert server.requests and not other.requests


def test_explain_shows_the_prompt_and_the_reply_that_the_run_had(server):
    server.script = lambda request: "Surely.\nAnswer: 2"
    senseval.run("demo", server.spec("shots=1"))
    rows = cli_json("explain", "demo", "bass", "-s", server.spec("shots=1"), "--instance", TEST.id[0])
    assert [row["role"] for row in rows] == ["user", "assistant", "user", "reply"]
    assert Counter(request.prompt for request in server.requests)[rows[2]["text"]] == 1
    assert rows[3]["text"] == "Surely.\nAnswer: 2" and len(server.requests) == len(TEST)


def test_it_tags_text_but_cannot_be_saved(server):
    assert senseval.train("demo", server.spec()).tag("We caught a bass.").predicted.tolist() == ["music"]
    with pytest.raises(senseval.UsageError, match="llm cannot be saved"):
        senseval.train("demo", server.spec(), out="m.model")


def test_a_reply_that_cannot_be_read_gets_a_second_question(server):
    def wordy(request):
        first, *later = (message["content"] for message in request.body["messages"])
        return number_of(re.search(r"means (\w+)", first)[1], first) if later else "Perhaps sense 1 <b>, but no."

    server.script = wordy
    result = run(server, out="run")
    assert result.leaderboard().f1[0] == 1 and "6 of the replies needed the second question" in "".join(result.notes)
    assert [message["role"] for message in server.requests[-1].body["messages"]] == ["user", "assistant", "user"]
    assert senseval.open_run("run").instances().reply[0] == "Perhaps sense 1 <b>, but no.\n[asked again]\n1"
    assert "Perhaps sense 1" in Path("run/report.html").read_text(encoding="utf-8")
    run(server)
    assert len(server.requests) == 12
    senseval.compare(senseval.Task(**small_task()), "run", public=True, out="web")
    assert not [path for path in Path("web").iterdir() if b"Perhaps" in path.read_bytes()]


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, code="content_filter"),
        choice(finish_reason="content_filter: PROHIBITED_CONTENT"),
        error(403, code=403, metadata={"reasons": ["violence"]}),
        choice(message={"refusal": "No."}, finish_reason="stop"),
    ],
)
def test_a_refused_prompt_is_one_named_abstention(server, refusal):
    server.script = lambda request: refusal if " n4" in request.prompt else knowing(request)
    for _ in range(2):
        result = run(server)
        assert result.leaderboard().attempted[0] == 5 and "the prompt of 1 instance: t4" in "".join(result.notes)
    assert len(server.requests) == 6
    server.script = lambda request: refusal
    assert "refused every prompt" in run(server, "top_k=1", 30).failures[0].cause


def test_our_defaults_give_way_to_a_reasoning_model_and_the_users_own_do_not(server):
    def fussy(request):
        refused = [name for name in ("temperature", "logprobs", "seed") if name in request.body]
        return error(400, param=refused[0], code="unsupported_value") if refused else knowing(request)

    server.script = fussy
    for requests in (12, 0):
        (account,) = entry(run(server, seeds=2)).accounts
        assert (account["dropped_parameters"], account["requests"]) == (["logprobs", "temperature"], requests)
    assert run(server, "votes=2").leaderboard().f1[0] == 1
    assert "unsupported_value" in run(server, "temperature=0.5").failures[0].cause


def test_a_rate_limit_is_waited_out_and_an_empty_quota_is_not(server):
    minute = 120 * server_module.FIRST_PAUSE_SECONDS
    server.script = lambda request: knowing(request) if request.time > server.requests[0].time + minute else Raw(429)
    assert run(server).leaderboard().f1[0] == 1
    server.script, server.requests = lambda request: error(429, code="insufficient_quota"), []
    assert run(server, "concurrency=1, top_k=1").failures and len(server.requests) == 1


def test_only_the_named_key_reaches_the_server(server, monkeypatch):
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "not-for-this-server")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer not-for-this-server")
    monkeypatch.setenv("MINE", KEY)
    run(server, "key_env=MINE")
    headers = server.requests[0].headers
    assert headers["authorization"] == f"Bearer {KEY}" and "not-for" not in str(headers)


def test_a_system_message_a_window_and_json_values_are_sent(server):
    test = frame([("aa", "is here. Next one. Last one.")], "t")
    options = f"system={write('system.txt', 'Be brief.')}, window=1"
    options += r""", reasoning={"effort":"low","exclude":true}, user="7", stop=["a\"),b"]"""
    senseval.run(systems=server.spec(options), train=small_task()["train"], test=test)
    (request,) = server.requests
    assert request.body["messages"][0] == {"role": "system", "content": "Be brief."}
    assert "Next one." in request.prompt and "Last" not in request.prompt
    sent = [request.body[name] for name in ("reasoning", "user", "stop")]
    assert sent == [{"effort": "low", "exclude": True}, "7", ['a"),b']]


def test_the_share_of_votes_is_the_confidence(server):
    server.script = lambda request: knowing(request) if request.body["seed"] % 4 else "9"
    result = run(server, "votes=4")
    assert result.leaderboard().f1[0] == 1 and set(result.predictions().confidence) == {0.75}


def test_the_cost_covers_every_seed_and_is_the_same_in_a_rerun(server):
    for requests in (18, 0):
        result = run(server, "temperature=1, price=100/500", seeds=3)
        assert entry(result).accounts[0]["requests"] == requests
        assert result.leaderboard().cost_per_thousand[0] == pytest.approx(1000 * (10 * 100 + 2 * 500) / 1e6)
    assert "cost per 1,000" in repr(result)
