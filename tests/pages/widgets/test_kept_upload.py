from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from metabounds.core.support.errors import InputError
    from metabounds.pages.sync.page_state import PageState
    from metabounds.pages.widgets.kept_upload import KeptUpload

    def read(content, separator):
        cells = content.decode().split(separator or ",")
        if len(cells) < 2:
            raise InputError("It has one column.")
        return cells

    state, upload = PageState.open("formulas"), KeptUpload("cells", read, "Still")
    st.button("good", key="good", on_click=upload.take, args=(state, "a.csv", b"1,2"))
    st.button("bad", key="bad", on_click=upload.take, args=(state, "b.csv", b"3;4"))
    st.button("mend", key="mend", on_click=upload.choose, args=(state, ";"))
    st.button("remove", key="remove", on_click=upload.remove, args=(state,))
    st.text(f"{upload.value} {upload.refusal}")


def test_a_refused_file_costs_nothing_and_can_be_read_in_another_way():
    app = AppTest.from_function(page, default_timeout=60).run()
    for click, expected in (
        ("good", "['1', '2']"),
        ("mend", "['1', '2'] a.csv: It has one column. Still a.csv, as it was read before."),
        ("bad", "['1', '2'] b.csv: It has one column. Still a.csv."),
        ("mend", "['3', '4']"),
        ("good", "['1', '2']"),
        ("remove", "None"),
    ):
        assert app.button(key=click).click().run().text[0].value == expected
