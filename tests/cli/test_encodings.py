import os
import subprocess

from tests.support import COMMAND, mail, take


def test_a_pipe_gets_utf8_whatever_the_systems_encoding(vocion):
    take(vocion, mail(Subject="返金 café"))
    done = subprocess.run(
        [*COMMAND, "-w", vocion.root, "reviews", "list"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"},
        capture_output=True,
        check=True,
    )
    assert "返金 café" in done.stdout.decode()
    assert not done.stderr


def test_an_argument_in_another_encoding_is_a_clear_error(vocion):
    assert "not valid text" in vocion("tickets", "show", "caf\udce9", code=2).stderr
