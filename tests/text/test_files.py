import os
import stat
from pathlib import Path

import pytest

import tokenviz as tv
from tokenviz.core.errors import InputError, LimitError
from tokenviz.core.limits import Limit
from tokenviz.files.saving import OutputKind, write_atomically
from tokenviz.files.text import check_text, decode_text, read_bytes

TINY = Limit("a test", 10, "letters")
ANY = OutputKind("a file", b"")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def refuse(*args, **kwargs):
    raise PermissionError(13, "Permission denied")


def test_a_guessed_encoding_is_noted():
    file = decode_text("Un café\r\n".encode("cp1252"), "a.txt")
    assert (file.name, file.text, file.guessed) == ("a.txt", "Un café\n", True)
    assert file.note == "Read 'a.txt' as windows-1252, which is a guess."


@pytest.mark.parametrize(
    ("name", "message"), [("gone.txt", "no file at"), (".", "is a folder"), ("a\0b", "Can't read")]
)
def test_a_path_that_is_no_file(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        read_bytes(tmp_path / name, TINY)


def test_size_is_checked_before_the_file_is_opened(tmp_path, monkeypatch):
    (tmp_path / "fits").write_bytes(b"x" * 10)
    (tmp_path / "large").write_bytes(b"x" * 11)
    assert read_bytes(tmp_path / "fits", TINY) == b"x" * 10
    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(LimitError, match="has 11"):
        read_bytes(tmp_path / "large", TINY)
    with pytest.raises(InputError, match="don't have permission"):
        read_bytes(tmp_path / "fits", TINY)


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), InputError)],
)
def test_an_interrupted_save_leaves_the_old_file(tmp_path, monkeypatch, failure, raised):
    def fail(descriptor):
        raise failure

    write_atomically(tmp_path / "run.json", b"old", ANY)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_atomically(tmp_path / "run.json", b"new", ANY)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@posix_only
def test_saving_keeps_permissions_and_links(tmp_path):
    plain, saved, link = (tmp_path / name for name in ("plain", "saved", "link"))
    plain.write_bytes(b"")
    write_atomically(saved, b"one", ANY)
    assert saved.stat().st_mode == plain.stat().st_mode
    saved.chmod(0o640)
    link.symlink_to(saved)
    write_atomically(link, b"two", ANY)
    assert link.is_symlink()
    assert (saved.read_bytes(), stat.S_IMODE(saved.stat().st_mode)) == (b"two", 0o640)


def test_a_read_only_file_is_not_replaced(tmp_path):
    run, saved = tv.train("abab", merges=1), tmp_path / "saved"
    saved.write_bytes(b"old")
    saved.chmod(0o444)
    for save in (run.save, run.save_html, run.tokenizer.save):
        with pytest.raises(InputError, match="read-only"):
            save(saved)
    assert saved.read_bytes() == b"old"


def test_saving_where_no_file_can_go(tmp_path):
    with pytest.raises(InputError, match="folder doesn't exist"):
        write_atomically(tmp_path / "gone" / "run.json", b"", ANY)
    with pytest.raises(InputError, match="Can't save"):
        write_atomically(tmp_path, b"", ANY)


def test_check_text():
    check_text("naïve 😀")
    with pytest.raises(InputError, match="The corpus must be a str, not bytes"):
        check_text(b"abc", "The corpus")
    with pytest.raises(InputError, match=r"U\+D83D.*position 2"):
        check_text("é \ud83d!")
