import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlib.sandbox.guest.unpacking import git_pack


@pytest.mark.parametrize("offsets", ["true", "false"])
def test_a_pack_with_deltas_holds_what_git_says(tmp_path, offsets):
    def git(*arguments):
        settings = [
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@b.test",
            "-c",
            f"repack.useDeltaBaseOffset={offsets}",
        ]
        return subprocess.check_output(["git", *settings, *arguments], cwd=tmp_path, text=True)

    git("init", "-q")
    for version in range(4):
        (tmp_path / "file").write_text("".join(f"{n**3}\n" for n in range(20_000) if n != version * 900))
        git("add", "file")
        git("commit", "-qm", str(version))
    git("repack", "-adq")
    [pack] = tmp_path.glob(".git/objects/pack/*.pack")
    assert "chain length" in git("verify-pack", "-v", str(pack))
    names = git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split()
    assert sorted(git_pack(pack.read_bytes())) == names


@given(st.binary(max_size=200))
def test_a_broken_pack_is_read_as_far_as_it_goes(tail):
    assert len(git_pack(b"PACK\0\0\0\2\0\0\0\1" + tail)) <= len(tail)
