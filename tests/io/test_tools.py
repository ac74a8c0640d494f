import json
import zipfile

import openpyxl
import pytest

from alkit._contracts.errors import InputError
from alkit._io import read, write, write_batch

ITEMS = [(11, "=pizza", "food"), (12, "a box", None)]
CLASSES = ["food", "parcel"]


def answers(path, **options):
    return [(r.item_id, r.label, r.annotator) for r in read(path, **options)]


def batch(tmp_path, tool):
    write_batch(tmp_path / "batch.json", ITEMS, CLASSES, tool)
    return json.loads((tmp_path / "batch.json").read_text())


def annotation(user, *choices, name="label", **extra):
    result = {"from_name": name, "type": "choices", "value": {"choices": list(choices)}}
    return {"completed_by": user, "result": [result] if choices else [], **extra}


@pytest.mark.parametrize("tool", ["spreadsheet", "label-studio", "doccano", "prodigy"])
def test_an_unanswered_batch_has_ids_and_no_labels(tmp_path, tool):
    batch(tmp_path, tool)
    assert answers(tmp_path / "batch.json") == [(11, None, None), (12, None, None)]


def test_a_workbook_offers_the_classes_and_comes_back_filled_in(tmp_path):
    path = tmp_path / "batch.xlsx"
    write_batch(path, ITEMS, CLASSES, "spreadsheet")
    book = openpyxl.load_workbook(path)
    assert [cell.value for cell in book["classes"]["A"]] == CLASSES
    assert book.active.data_validations.dataValidation[0].formula1 == "classes!$A$1:$A$2"
    book.active["C3"] = "parcel"
    book.save(path)
    assert answers(path) == [(11, None, None), (12, "parcel", None)]
    assert read(path)[0].text == "=pizza"


def test_label_studio_gives_a_record_for_each_annotation(tmp_path, saved):
    first, second = batch(tmp_path, "label-studio")
    assert first["predictions"][0]["result"][0]["value"] == {"choices": ["food"]}
    first["annotations"] = [annotation(1, "food"), annotation({"email": "a@b.test"}, "parcel")]
    second["annotations"] = [annotation(1, "food", was_cancelled=True), annotation(2)]
    assert answers(saved("out.json", json.dumps([first, second]))) == [
        (11, "food", "1"),
        (11, "parcel", "a@b.test"),
        (12, None, None),
    ]


def test_label_studio_s_ground_truth_stands_alone(saved):
    annotations = [annotation(1, "food"), annotation(2, "parcel", ground_truth=True)]
    path = saved("out.json", [{"data": {"text": "a"}, "annotations": annotations}])
    assert answers(path) == [(None, "parcel", "2")]


def test_one_of_label_studio_s_questions_can_be_named(saved):
    both = annotation(1, "food", name="topic")
    both["result"] += annotation(1, "angry", name="mood")["result"]
    path = saved("out.json", [{"data": {"text": "a"}, "annotations": [both]}])
    assert answers(path, label="mood") == [(None, "angry", "1")]
    with pytest.raises(InputError, match="several questions"):
        read(path)


def test_label_studio_s_flat_export_comes_back(saved):
    path = saved("out.csv", "alkit_id,annotation_id,annotator,id,label,text\n11,5,1,90,food,hi\n")
    assert answers(path) == [(11, "food", "1")]


@pytest.mark.parametrize(("users", "credited"), [(["all"], [None]), (["al", "bo"], ["al", "bo"])])
def test_doccano_s_zip_names_its_annotators(tmp_path, users, credited):
    task = batch(tmp_path, "doccano")[0] | {"id": 1, "label": ["parcel"], "Comments": []}
    with zipfile.ZipFile(tmp_path / "out.zip", "w") as archive:
        archive.writestr("idle.jsonl", "")
        for user in users:
            archive.writestr(f"{user}.jsonl", json.dumps(task))
    assert answers(tmp_path / "out.zip") == [(11, "parcel", user) for user in credited]


def test_a_zip_of_one_table_is_read_and_one_of_two_is_refused(tmp_path):
    path = tmp_path / "data.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("train.csv", "text,label\nhi,a\n")
    assert answers(path) == [(None, "a", None)]
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("test.csv", "text,label\nho,b\n")
    with pytest.raises(InputError, match="several files"):
        read(path)


def test_a_zip_may_hold_parquet_but_no_other_archive(tmp_path):
    for name in ("a.parquet", "a.xlsx"):
        write(tmp_path / name, [{"text": "hi", "label": "a"}])
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            archive.write(tmp_path / name, name)
    assert answers(tmp_path / "a.parquet.zip") == [(None, "a", None)]
    with pytest.raises(InputError, match="archive inside another"):
        read(tmp_path / "a.xlsx.zip")


def test_prodigy_gives_a_label_only_where_it_was_accepted(tmp_path, saved):
    first, second = batch(tmp_path, "prodigy")
    assert first["options"] == [{"id": "food", "text": "food"}, {"id": "parcel", "text": "parcel"}]
    first |= {"answer": "ignore"}
    second |= {"answer": "accept", "accept": ["parcel"], "_annotator_id": "al"}
    assert answers(saved("out.jsonl", [first, second])) == [(11, None, None), (12, "parcel", "al")]


def test_a_text_rejected_in_prodigy_keeps_a_later_label_through_our_export(tmp_path, saved):
    (record,) = read(saved("in.jsonl", [{"text": "a", "label": "food", "answer": "reject"}]))
    assert record.label is None
    write(tmp_path / "out.jsonl", [{"text": "a", "label": "parcel", **record.fields}])
    assert read(tmp_path / "out.jsonl")[0].label == "parcel"


@pytest.mark.parametrize(
    ("tool", "message"), [("labelstudio", 'mean "label-studio"'), ("prodigy", r"in \.jsonl")]
)
def test_a_wrong_tool_or_extension_is_refused(tmp_path, tool, message):
    with pytest.raises(InputError, match=message):
        write_batch(tmp_path / "batch.csv", ITEMS, CLASSES, tool)
