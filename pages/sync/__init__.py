"""Everything that keeps a browser tab and its Streamlit session in step.

A session is Streamlit's memory of one connection. A reload, a long sleep or a restart ends it.
`visit` ties a session to its tab, and `page_state` mirrors each page's values in the address.
`resuming` hands all that, with the `panels` of an export, to the tab's next session, and `draft`
copies the lesson that the browser keeps. `handshake` carries messages without losing any.
`binding` keeps Streamlit's own widgets current, and `following` redraws part of a page after a
slider's move. The browser's side is in `assets/sync/`.
"""
