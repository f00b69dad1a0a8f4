"""The dashboard's own sliders, for tests without a browser."""

import json
from uuid import uuid4

from streamlit.components.v2.bidi_component.main import _make_trigger_id


def described(components):
    """For each slider's key, its description and the id of the component that reports its moves."""
    senders = {x.bytes.decode(): x.id for x in components if x.component_name == "sender"}
    groups = [(json.loads(x.bytes), x.id) for x in components if x.component_name == "sliders"]
    return {
        slider["key"]: (slider, senders[group["sender"]] if group["sender"] else id)
        for group, id in groups
        for slider in group["sliders"]
    }


def add_move(states, slider, value):
    """Adds the event that the browser sends. A number was dragged to, and a text was typed."""
    description, id = slider
    event = {"sender": uuid4().hex, "number": 1, "seen": None, "body": {description["name"]: value}}
    if id not in {state.id for state in states.widgets}:
        states.widgets.add(id=id).json_value = "{}"
    state = states.widgets.add(id=_make_trigger_id(id, "events"))
    state.json_trigger_value = json.dumps([{"event": "event", "value": event}])


def _in_app(app):
    return described([element.proto for element in app.get("bidi_component")])


def sliders(app):
    return {key: slider for key, (slider, _) in _in_app(app).items()}


def move(app, key, value):
    states = app._tree.get_widget_states()
    add_move(states, _in_app(app)[key], value)
    return app._run(states)
