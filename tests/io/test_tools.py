import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from alkit._contracts.errors import InputError
from alkit._io import read, scan, write, write_batch
from alkit._io.tools import BATCH_COLUMNS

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
    assert record.label == "not food"
    write(tmp_path / "out.jsonl", [{"text": "a", "label": "parcel", **record.fields}])
    assert read(tmp_path / "out.jsonl")[0].label == "parcel"


@pytest.mark.parametrize(
    ("tool", "message"), [("labelstudio", 'mean "label-studio"'), ("prodigy", r"in \.jsonl")]
)
def test_a_wrong_tool_or_extension_is_refused(tmp_path, tool, message):
    with pytest.raises(InputError, match=message):
        write_batch(tmp_path / "batch.csv", ITEMS, CLASSES, tool)


RANKED = [(11, "pizza", "food", 0.61239, 1), (12, "a box", None, None, 2)]
MULTI = {"task": "multi_label"}


def ranked(tmp_path, tool, items=RANKED):
    write_batch(tmp_path / "batch.json", items, CLASSES, tool)
    return json.loads((tmp_path / "batch.json").read_text())


@pytest.mark.parametrize(
    ("tool", "part"),
    [("spreadsheet", None), ("doccano", None), ("label-studio", "data"), ("prodigy", "meta")],
)
def test_confidence_and_rank_are_separate_fields(tmp_path, tool, part):
    first, audit = (task[part] if part else task for task in ranked(tmp_path, tool))
    assert (first["confidence"], first["rank"], audit["rank"]) == (0.6124, 1, 2)
    assert not audit.get("confidence")
    assert all(set(r.fields) <= set(BATCH_COLUMNS) for r in read(tmp_path / "batch.json"))


@pytest.mark.parametrize("suggestion", ["food", 3, ["food"], []])
def test_a_doccano_batch_is_still_json_after_its_importer_s_dataframe(tmp_path, suggestion):
    tasks = ranked(tmp_path, "doccano", [(11, "pizza", suggestion, 0.6, 1), RANKED[1]])
    assert json.loads(json.dumps(pd.DataFrame(tasks).to_dict("records"), allow_nan=False)) == tasks


@pytest.mark.parametrize("tool", ["spreadsheet", "label-studio", "doccano", "prodigy"])
def test_an_unanswered_batch_for_several_labels_has_no_answers(tmp_path, tool):
    ranked(tmp_path, tool, [(11, "pizza", CLASSES, 0.6, 1), (12, "a box", [], 0.5, 2)])
    assert answers(tmp_path / "batch.json", **MULTI) == [(11, None, None), (12, None, None)]


def test_each_tool_has_a_way_to_say_that_no_class_fits(tmp_path):
    def labels(tool, *changes):
        task = ranked(tmp_path, tool)[0]
        return [record.label for record in read([task | change for change in changes], **MULTI)]

    expected = [CLASSES, [], None]
    assert labels("spreadsheet", {"label": "food; parcel"}, {"label": []}, {}) == expected
    assert labels("doccano", {"label": CLASSES}, {"label": ["no class fits"]}, {}) == expected
    accepted = [{"answer": "accept", "accept": names} for names in (CLASSES, [])]
    assert labels("prodigy", *accepted, {"answer": "ignore"}) == expected
    given = [annotation(1, *CLASSES), annotation(1), annotation(1, was_cancelled=True)]
    assert labels("label-studio", *({"annotations": [each]} for each in given)) == expected


def test_doccano_s_empty_list_is_a_text_that_nobody_labelled():
    rows = [{"id": 1, "text": "a", "label": label, "Comments": []} for label in (CLASSES, [])]
    assert [record.label for record in read(rows)] == [CLASSES, None]


def test_prodigy_s_questions_of_yes_and_no():
    def labels(*given, **options):
        tasks = [{"text": text, "label": label, "answer": answer} for text, label, answer in given]
        return [record.label for record in read(tasks, **options)]

    one = [("a", "X", "accept"), ("b", "X", "reject"), ("c", "X", "ignore")]
    assert labels(*one) == ["X", "not X", None]
    assert labels(*one, **MULTI) == [["X"], [], None]
    two = [*one[:2], ("a", "Y", "accept")]
    assert labels(*two) == ["X", None, "Y"]
    assert labels(*two, **MULTI) == [None, None, ["X", "Y"]]


def flat(task, number, **answer):
    return {"text": "a b", "id": task, **answer, "annotator": number} | {
        "annotation_id": number,
        "lead_time": 1.5,
    }


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_label_studio_s_flat_exports_are_put_oldest_first(tmp_path, suffix):
    rows = [flat(1, 10, label="keys"), flat(1, 9, label="food"), flat(2, 11, label="food,keys")]
    write(path := tmp_path / f"a.{suffix}", rows)
    assert [record.label for record in read(path)] == ["food", "keys", "food,keys"]


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_a_taxonomy_s_class_is_its_path(tmp_path, suffix):
    value = {"taxonomy": [["Billing", "Error"]]}
    write(path := tmp_path / f"a.{suffix}", [flat(1, 1, kind=[value])])
    task = {"data": {"text": "a"}, "annotations": [{"result": [{"value": value}]}]}
    assert read(path)[0].label == read([task])[0].label == "Billing / Error"


SPAN = {"start": 0, "end": 1, "text": "a", "labels": ["food"]}


@pytest.mark.parametrize(
    "row",
    [
        {"data": {"text": "a b"}, "annotations": [{"result": [{"value": SPAN}]}]},
        flat(1, 1, label=[SPAN]),
        flat(1, 1, ner=json.dumps([SPAN])),
        {"text": "a b", "spans": [SPAN], "answer": "accept", "_task_hash": 1},
        {"id": 1, "text": "a b", "label": [[0, 1, "food"]], "Comments": []},
    ],
)
def test_spans_are_refused_but_their_texts_can_be_read(row):
    with pytest.raises(InputError, match="span"):
        read([row])
    assert read([row], label="none")[0].text == "a b"
    assert [record.text for record in scan([row], labels=False)] == ["a b"]


def test_choices_beside_spans_are_read():
    both = annotation(1, "food", name="topic")
    both["result"].append({"from_name": "ner", "value": SPAN})
    assert read([{"data": {"text": "a"}, "annotations": [both]}])[0].label == "food"


NESTED = {
    "fields": {"said": "a b c"},
    "metadata": {"category": "x"},
    "suggestions": {"kind": {"value": "keys"}},
    "responses": {
        "kind": [{"value": "food", "user_id": "al"}, {"value": "parcel", "user_id": "bo"}],
        "why": [{"value": "It says so plainly", "user_id": "al"}],
    },
}
FLAT = {
    "said": "a b c",
    "category": "x",
    "kind.suggestion": "keys",
    "kind.responses": ["food", "keys", "parcel"],
    "kind.responses.users": ["al", "cy", "bo"],
    "kind.responses.status": ["submitted", "draft", "submitted"],
}
SERVED = NESTED | {
    "responses": [
        {"user_id": user, "status": status, "values": {"kind": {"value": value}}}
        for value, user, status in zip(*list(FLAT.values())[3:], strict=True)
    ]
}


@pytest.mark.parametrize("record", [NESTED, FLAT, {k: str(v) for k, v in FLAT.items()}, SERVED])
def test_argilla_gives_each_submitted_response_and_no_suggestion(record):
    unanswered = {key: None if "responses" in key else value for key, value in record.items()}
    assert [(r.text, r.label, r.annotator) for r in read([record, unanswered])] == [
        ("a b c", "food", "al"),
        ("a b c", "parcel", "bo"),
        ("a b c", None, None),
    ]


def test_one_of_argilla_s_questions_must_be_named():
    record = NESTED | {"responses": NESTED["responses"] | {"mood": [{"value": ["sad", "cross"]}]}}
    with pytest.raises(InputError, match=r"several questions \(kind, mood\)"):
        read([record])
    assert [r.label for r in read([record], label="mood") if r.label] == [["sad", "cross"]]
