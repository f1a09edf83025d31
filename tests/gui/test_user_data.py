"""The names of the files that the program keeps."""

import sys

import pytest

from outflank.gui.base.user_data import file_name


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Con", "_Con"),
        ("_Con", "_Con"),
        ("nul. and void", "_nul. and void"),
        ("COM1", "_COM1"),
        ("Conan", "Conan"),
        ("Aux armes", "Aux armes"),
        ('Level 1: "the pit"?', "Level 1- -the pit--"),
    ],
)
def test_a_title_becomes_a_name_that_windows_allows(monkeypatch, title, name):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert file_name(title) == name
