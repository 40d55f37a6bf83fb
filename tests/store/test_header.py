"""What tells one run from another."""

from tests.cli import refused, run, write


def test_a_run_does_not_resume_under_a_stanza_with_another_parent():
    command = ("match", "random", "random", "--games", 2, "--jobs", 1, "--ini", "my.ini", "--variant", "mine")
    write("my.ini", "[mine:gardner]\nmustCapture = true\n")
    run(*command, "--out", "run")
    write("my.ini", "[mine:losalamos]\nmustCapture = true\n")
    assert "another parent" in refused(*command, "--out", "run")
