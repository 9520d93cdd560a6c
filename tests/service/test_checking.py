def test_a_missing_folder_is_reported_once_and_a_mistyped_key_gets_its_hint(vocion):
    for config, hints in (("{}", 0), ("{directry: notes}", 1)):
        vocion.write("sources/s.yaml", f"slug: s\nname: S\nkind: local-files\nconfig: {config}")
        said = [each["message"] for each in vocion.json("check", code=2)["problems"]]
        assert sum("is missing" in message for message in said) == 1
        assert sum("Did you mean `directory`?" in message for message in said) == hints
