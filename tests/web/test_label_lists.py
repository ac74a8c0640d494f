"""The routes of a multi-label project."""


def test_a_list_is_an_answer_even_when_empty_and_a_new_class_brings_texts_back(new_app):
    app, workspace = new_app(task="multi_label", classes=["food", 7], strategy="random")
    client = app.test_client()

    def post(route, **body):
        return client.post(f"/api/{route}", json=body).get_json()

    assert post("next")["several"] is True
    post("answer", id=1, label=["7", "food"])
    post("answer", id=2, label=[])
    history = post("answer", id=3)["history"]
    assert [row["label"] for row in history] == [None, [], ["food", "7"]]
    assert "not one of the classes" in post("answer", id=4, label=["fod"])["error"]
    assert post("classes", name="cash")["second_looks"] == 2
    for left in (1, 0):
        item = post("next", second_look=True)["item"]
        assert item["unknown"] == ["cash"]
        turn = post("answer", id=item["id"], label=[*item["suggestion"], "cash"], second_look=True)
        assert turn["second_looks"] == left
    assert turn["item"] is None
    assert workspace.desk.labels() == {1: ["food", 7, "cash"], 2: ["cash"]}


def test_a_single_label_project_refuses_a_list(new_app):
    app, workspace = new_app()
    reply = app.test_client().post("/api/answer", json={"id": 1, "label": ["food"]})
    assert (reply.status_code, workspace.desk.labels()) == (400, {})
