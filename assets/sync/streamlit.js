// All the JavaScript that relies on Streamlit's markup or on how its front end behaves. None of that
// is Streamlit's public interface. `component_script` in pages/streamlit_internals.py puts this file
// before each script that needs it, and tests/browser/test_streamlit_page.py fails if Streamlit
// changes any of it.

const streamlitPage = {
  /** Return the app's root element, whose attributes tell the state of the connection and the run. */
  get app() {
    return document.querySelector("[data-testid=stApp]");
  },

  /** Return whether the browser is connected to the server. */
  get isConnected() {
    return this.app.dataset.testConnectionState === "CONNECTED";
  },

  /** Return whether the server is running the page's script. */
  get isRunning() {
    return this.app.dataset.testScriptState === "running";
  },

  /** Return whether a modal dialog is open. */
  get hasDialog() {
    return Boolean(document.querySelector("[data-testid=stDialog]"));
  },

  /** Return whether a popover is open. */
  get hasPopover() {
    return Boolean(document.querySelector("[data-testid=stPopoverBody]"));
  },

  /** Call `listener` whenever `isConnected` or `isRunning` may have changed. */
  onStateChange(listener) {
    const attributeFilter = ["data-test-connection-state", "data-test-script-state"];
    new MutationObserver(listener).observe(this.app, { attributeFilter });
  },

  /** Return the Streamlit button that is or holds this element, if there is one. */
  buttonAround(target) {
    return target.closest?.(":is(.stButton, .stDownloadButton) button");
  },

  /** Return the button that Python drew with this widget key, unless it is missing or disabled. */
  buttonWithKey(key) {
    return document.querySelector(`.st-key-${key} button:enabled`);
  },

  /** Return how far an element is below the top of the page, in pixels, however that is scrolled. */
  topOf(target) {
    return target.getBoundingClientRect().top + target.closest("[data-testid=stMain]").scrollTop;
  },

  /** Put a query into the address, and make Streamlit run the page with it. */
  replaceQuery(query) {
    history.replaceState({}, "", `?${query}`);
    dispatchEvent(new PopStateEvent("popstate"));
  },
};
