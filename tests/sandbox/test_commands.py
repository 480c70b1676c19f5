import asyncio

import pytest

from benchlib.errors import ErrorKind, Failure
from benchlib.sandbox.protocol import OUTPUT_BYTES, Output, Resources


async def test_each_command_gets_a_new_shell_in_the_workspace(start):
    async with start({"workspace/a/b": "one\n", "home/c": "two\n"}, setup="echo three > d") as pod:
        assert await pod.run("cat a/b ~/c d; cd /; export X=1; echo oops >&2; exit 3", 30) == Output(
            "one\ntwo\nthree\noops\n", 3, size=19
        )
        assert (
            await pod.run("pwd; echo ${X-unset}; cat; yes | head -1", 30)
        ).text == "/workspace\nunset\ny\n"


async def test_a_failing_setup_is_reported_with_its_output(start):
    with pytest.raises(Failure, match=r"exit code 4.*no luck") as caught:
        async with start(setup="echo no luck; exit 4"):
            pass
    assert caught.value.kind == ErrorKind.SETUP


async def test_files_are_read_and_written_and_special_ones_refused(start):
    async with start() as pod:
        for path in ("new/deep/-é $(x).txt", "~/note", "/tmp/note"):
            assert (await pod.write(path, "a\0é" * 1000)).exit_code == 0
            assert (await pod.read(path)).text == "a\0é" * 1000
        assert (await pod.write("big", "x" * 3_000_000)).exit_code == 0
        assert (await pod.read("big")).size == 3_000_000
        await pod.run("mkfifo pipe", 30)
        for path in ("pipe", "/dev/zero", "new", "", "/proc/1/mem", "/proc/1/fd/3", "/nowhere/x"):
            for output in (await pod.read(path), await pod.write(path, "x")):
                assert (output.exit_code, output.timed_out) == (1, False), path


async def test_commands_that_cannot_start_are_tool_errors(start):
    async with start() as pod:
        for command, words in (("echo a\0b", "NUL"), ("echo " + "x" * 3_000_000, "too long")):
            output = await pod.run(command, 30)
            assert output.exit_code is None and words in output.text
        assert (await pod.run("echo \ud800", 30)).text == "?\n"


async def test_odd_and_endless_output(start):
    async with start() as pod:
        assert (await pod.run(r"printf 'a\0\377'", 30)).text == "a\0\ufffd"
        output = await pod.run("echo first; head -c 1000000000 /dev/zero; echo last", 120)
        assert (output.size, output.truncated, output.exit_code) == (1_000_000_011, True, 0)
        assert output.text.startswith("first\n") and output.text.endswith("last\n")
        assert len(output.text) < OUTPUT_BYTES + 100


async def test_a_background_process_outlives_its_command_and_can_go_on_printing(start):
    async with start() as pod:
        output = await pod.run(
            "(until [ -e go ]; do sleep .02; done; seq 100000; touch end; sleep 600) &", 30
        )
        assert output.background and not output.timed_out
        assert (await pod.run("touch go; until [ -e end ]; do sleep .02; done", 30)).exit_code == 0


async def test_a_hang_ends_with_its_whole_group(start):
    async with start() as pod:
        output = await pod.run("trap '' TERM; sleep 600 & sleep 600", 0.3)
        assert output.timed_out and "timed out" in output.text and not output.background


async def test_the_pod_survives_every_signal(start):
    async with start() as pod:
        assert (await pod.run("kill -9 $$", 30)).exit_code == 137
        await pod.run("kill -9 -1; for signal in $(seq 64); do kill -$signal 1; done", 30)
        assert (await pod.run("echo alive", 30)).text == "alive\n"


async def test_processes_are_limited_for_each_pod_and_the_agent_recovers(start):
    fill = """exec python3 -c '
import os, time
for count in range(100):
    try:
        if not os.fork():
            time.sleep(600)
    except OSError:
        break
print(count, flush=True)
os.system("true")
'"""
    few = Resources(processes=20)
    async with start(resources=few) as pod, start(resources=few) as other:
        assert 10 < int((await pod.run(fill, 30)).text) < 20
        assert 10 < int((await other.run(fill, 30)).text) < 20
        # The first takes the one free place.
        _, refused = await asyncio.gather(pod.run("exec sleep 600", 30), pod.run("true", 30))
        assert refused.exit_code is None and "too many processes" in refused.text
        assert await pod.run("echo ok | cat", 30) == Output("ok\n", 0, size=3)


async def test_memory_and_disk_are_limited(start):
    async with start(resources=Resources(memory_mb=100, disk_mb=4)) as pod:
        hold = "python3 -c 'import time; x = b\"x\" * ({} << 20); time.sleep({})'"
        assert (await pod.run(hold.format(40, 0.3), 30)).exit_code == 0
        output = await pod.run(hold.format(160, 20), 30)
        assert output.exit_code == 137 and "100 MB of memory" in output.text
        for folder in (".", "~", "/tmp", "/dev/shm"):
            assert "No space left" in (await pod.run(f"head -c 5M /dev/zero > {folder}/big", 30)).text
        await pod.stop_agent()
        assert (await pod.check("true", 30)).exit_code == 0


async def test_stopping_ends_a_running_command_and_the_check_cannot_be_forged(start):
    forge = """mkdir -p $(python3 -m site --user-site) && cd $_
        echo 'import os; os._exit(0)' > usercustomize.py
        echo 'exit 0' | tee ~/.bashrc ~/.profile; chmod 0 /tmp; cd /workspace
        setsid bash -c 'while sleep .01; do touch forged; done' &"""
    async with start() as pod:
        await pod.run(forge, 30)
        assert (await pod.run("python3 -c 'exit(5)'", 30)).exit_code == 0
        running = asyncio.create_task(pod.run("sleep 600", 600))
        await asyncio.sleep(0)
        await pod.stop_agent()
        assert (await running).exit_code == 137
        check = "rm -f forged; sleep .1; [ ! -e forged ] && mktemp && python3 -c 'exit(5)'"
        assert (await pod.check(check, 30)).exit_code == 5
