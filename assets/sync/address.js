// Restores a page's query after a visit from the menu. Streamlit changes the path a moment after
// it handles the server's messages, so a query sent from there lands on the page that was left.

export default function ({ data: { path, query } }) {
  const timer = setInterval(() => {
    if (location.pathname.split("/").pop() !== path) return;
    clearInterval(timer);
    if (location.search) return;
    history.replaceState({}, "", `?${query}`);
    dispatchEvent(new PopStateEvent("popstate")); // makes Streamlit read it
  }, 30);
  return () => clearInterval(timer);
}
