// Puts a page's query back into the address after the menu, whose links are bare, has opened it.
// Streamlit changes the path a moment after it handles the server's messages, so a query that the
// server set would land on the page that was left. pages/sync/page_state.py mounts this script.

/** Wait until the address has this `path`, and then add `query`. Return a function that cancels it. */
export default function ({ data: { path, query } }) {
  const timer = setInterval(() => {
    if (location.pathname.split("/").pop() !== path) return;
    clearInterval(timer);
    if (!location.search) streamlitPage.replaceQuery(query);
  }, 30);
  return () => clearInterval(timer);
}
