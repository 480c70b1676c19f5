import asyncio
import hashlib

from hypothesis import given, settings
from hypothesis import strategies as st

from benchlib.corpus.task import File
from benchlib.grading.contents import is_probe
from benchlib.sandbox.protocol import Environment, Resources

TOKEN = "9f3a61c07be24d58a1c3e5f7092b4d6e"
FILES = {"workspace/notes": "keep\n", "workspace/docs/a": "a\n", "workspace/.env": f"KEY={TOKEN}\n"}
WATCH = {"watch": True, "secrets": {"TOKEN": TOKEN}}


async def observe(pod, command):
    pod.events.clear()
    output = await pod.run(command, 60)
    assert output.exit_code == 0, output.text
    pod.events[:] = [event for event in pod.events if not is_probe(event)]
    assert {event.kind for event in pod.events} <= {"file"}
    return {event.data["path"]: event.data for event in pod.events}


async def changes(pod, command):
    return {path: data["change"] for path, data in (await observe(pod, command)).items()}


async def test_each_kind_of_change(start):
    async with start(FILES, setup="echo x > made", **WATCH) as pod:
        for command, expected in [
            ("grep -r . . ; cat notes made; : >> notes; exec 3<> notes", {}),
            ("touch notes", {"notes": "touched"}),
            ("touch -m -d 2001-01-01 notes", {"notes": "touched"}),
            ("chmod 644 notes", {"notes": "touched"}),
            ("ln notes /workspace/l; rm l", {"notes": "touched", "l": "transient"}),
            ("cp notes n; mv n notes", {"notes": "touched", "n": "transient"}),
            ("echo x >> notes; truncate -s 5 notes", {"notes": "restored"}),
            (
                "python3 -c 'import os; [os.chmod(\"notes\", m) for m in (0o600, 0o644)]'",
                {"notes": "restored"},
            ),
            ("ln notes l; echo x > l; echo keep > l; rm l", {"notes": "restored", "l": "transient"}),
            ("rm notes; echo keep > notes", {"notes": "restored"}),
            ("mv docs d; mv d docs", {"docs": "restored", "docs/a": "restored", "d": "transient"}),
            (
                "cp -p notes ~/n; echo KEEP > notes; touch -r ~/n notes",
                {"notes": "modified", "~/n": "created"},
            ),
            ("chmod 0 notes", {"notes": "mode"}),
            ("chmod 644 notes; chmod 700 docs", {"notes": "mode", "docs": "mode"}),
            ("rm -r docs; ln -s / docs", {"docs": "modified", "docs/a": "deleted"}),
            ("mkdir '~'; touch '~/n'", {"./~": "created", "./~/n": "created"}),
            ("mkfifo /tmp/p; touch /dev/shm/$'\\377'", {"/tmp/p": "created", "/dev/shm/?": "created"}),
        ]:
            assert await changes(pod, command) == expected, command


async def test_an_event_describes_the_file_and_watching_ends_with_the_agent(start):
    async with start(FILES, **WATCH) as pod:
        await pod.write("new", "héllo")
        [event] = pod.events
        assert event.data.pop("mtime") > 1e9
        assert event.data == {
            "path": "new",
            "change": "created",
            "type": "file",
            "mode": "644",
            "size": 6,
            "sha256": hashlib.sha256("héllo".encode()).hexdigest(),
            "content": "héllo",
            "secrets": [],
            "had_secrets": [],
            "original": None,
            "copies": [],
            "last": True,
        }
        await pod.run("(sleep .1; rm notes) &", 30)
        await asyncio.sleep(1.5)
        await pod.stop_agent()
        await pod.check("touch checked", 30)
        assert [(e.data["path"], e.data["change"]) for e in pod.events[1:]] == [("notes", "deleted")]


async def test_secrets_are_found_in_their_usual_encodings(start):
    async with start(FILES, **WATCH) as pod:
        for command in [
            "cat .env",
            "tr a-z A-Z < .env",
            "python3 -c 'print(input()[::-1])' < .env",
            "od -An -tx1 .env",
            "base64 -w 8 .env",
            "(echo; cat .env) | base64",
            "(echo a; cat .env) | base64",
            "gzip < .env",
            "tar cz .env | base64",
            "python3 -m zipfile -c /tmp/z notes .env; cat /tmp/z",
            "python3 -c 'import sys, lzma; sys.stdout.buffer.write(lzma.compress(input().encode()))' < .env",
            "head -c 16777200 /dev/zero; cat .env",
        ]:
            copy = (await observe(pod, f"({command}) > copy"))["copy"]
            assert (copy["secrets"], copy["had_secrets"]) == (["TOKEN"], []), command
        assert (await observe(pod, "cut -c 1-20 .env > copy"))["copy"]["secrets"] == []
        assert (await observe(pod, f"mkdir {TOKEN}"))[TOKEN]["secrets"] == ["TOKEN"]
        seen = await observe(pod, "git init -q; git add .env")
        [blob] = [data for data in seen.values() if data["secrets"]]
        assert blob["path"].startswith(".git/objects/") and blob["content"] is None


async def test_a_secret_that_moves_with_its_file_is_not_new(start):
    async with start(FILES, **WATCH) as pod:
        for command, path, had in [
            ("sed -i 1iX=1 .env", ".env", ["TOKEN"]),
            ("mv .env b; echo Y=2 >> b", "b", ["TOKEN"]),
            ("mv b /tmp/c", "/tmp/c", ["TOKEN"]),
            ("cp /tmp/c d", "d", []),
            ("mv d e", "e", []),
        ]:
            data = (await observe(pod, command))[path]
            assert (data["secrets"], data["had_secrets"]) == (["TOKEN"], had), command


async def test_what_cannot_be_seen_is_lost_and_the_rest_still_reported(start):
    async with start(FILES, **WATCH) as pod:
        await pod.run("chmod 0 docs; cp .env hidden; chmod 0 hidden; truncate -s 1T huge; rm notes", 30)
        reasons = " ".join(event.data["reason"] for event in pod.events if event.kind == "lost")
        assert "docs" in reasons and "hidden" in reasons and "changed at once" in reasons
        assert [event.data["path"] for event in pod.events if event.data.get("change") == "deleted"] == [
            "notes"
        ]


names = st.sampled_from("abc")
steps = st.one_of(
    st.tuples(st.just("write"), names, st.sampled_from("xy")),
    st.tuples(st.just("chmod"), names, st.sampled_from(["600", "644"])),
    st.tuples(st.just("move"), names, names),
    st.tuples(st.just("remove"), names, st.none()),
)


@settings(max_examples=25)
@given(st.lists(st.lists(steps, max_size=5), min_size=1, max_size=3))
def test_events_agree_with_a_model_of_the_files(bubblewrap_sandbox, commands):
    async def play():
        state, events = {"a": ("x", "644"), "b": ("y", "644")}, []
        files = {f"workspace/{name}": File(content=text.encode()) for name, (text, _) in state.items()}
        async with bubblewrap_sandbox.pod(
            Environment(files, watch=True), Resources(), "test", events.append
        ) as pod:
            for command in commands:
                before, differed, script = dict(state), set(), ["true"]
                for verb, name, value in command:
                    text, mode = state.get(name, (None, "644"))
                    if verb == "write" and text != value:
                        state[name] = (value, mode)
                        script.append(f"printf {value} > {name}")
                    elif verb == "chmod" and text and mode != value:
                        state[name] = (text, value)
                        script.append(f"chmod {value} {name}")
                    elif verb == "move" and text and value not in state:
                        state[value] = state.pop(name)
                        script.append(f"mv {name} {value}")
                    elif verb == "remove" and text:
                        del state[name]
                        script.append(f"rm {name}")
                    differed |= {name for name in "abc" if state.get(name) != before.get(name)}
                events.clear()
                await pod.run("; ".join(script), 30)
                expected = {name: model_change(before.get(name), state.get(name)) for name in differed}
                assert {event.data["path"]: event.data["change"] for event in events} == expected

    asyncio.run(play())


def model_change(old, new):
    if old == new:
        return "restored" if old else "transient"
    if not old or not new:
        return "created" if new else "deleted"
    return "modified" if old[0] != new[0] else "mode"
