// The entry points of the dashboard's module, which pages/widgets/component.py mounts as Streamlit
// components. Streamlit calls one whenever its data changes, with the element to draw in and with
// `setTriggerValue`, which sends an event to Python. pages/routes/scripts.py joins this file to those
// that define STYLE, `element`, Chart, SliderGroup and `live`, which keeps charts in step with sliders.

document.head.append(element("style", {}, STYLE));

/** Return a promise that Plotly has loaded. A page's HTML usually starts that download, and makes the
 * promise (see pages/routes/scripts.py). Otherwise the first call does. */
function loadPlotly(url) {
  window.plotlyLoading ??= new Promise((resolve, reject) => {
    document.head.append(element("script", { src: url, onload: resolve, onerror: reject }));
  });
  return window.plotlyLoading;
}

/**
 * Call `end` once `root` has left the page, and until then call `check` now and again. This polls,
 * since Streamlit announces neither an element's removal nor a change of theme.
 */
function whileShown(root, end, check = () => {}) {
  const watch = setInterval(() => {
    if (root.isConnected) return check();
    clearInterval(watch);
    end();
    live.settle(); // The page may have been waiting for the chart or the sliders that are now gone.
  }, 400);
}

/**
 * Create or update a chart. Its data is three lines of JSON: the context (the page and the query for
 * which the figure was made), the options (such as the height) and the figure.
 */
export function chart({ parentElement, data: bytes, setTriggerValue }) {
  const [context, options, figure] = new TextDecoder().decode(bytes).split("\n");
  const isNew = !parentElement.chart?.root.isConnected;
  if (isNew) parentElement.chart = new Chart(parentElement);
  const { chart } = parentElement;
  chart.report = (changes) => {
    // If Python refuses the changes, it sends the same figure again, and that must still be drawn.
    chart.received = null;
    setTriggerValue("event", changes);
  };
  // An unchanged figure keeps its object, by which `live` knows that it need not be drawn again.
  const isSame = chart.received === options + figure;
  const data = isSame ? chart.latest : { ...JSON.parse(figure), ...JSON.parse(options) };
  [chart.received, chart.latest] = [options + figure, data];
  if (isNew) {
    chart.fit(data);
    whileShown(chart.root, () => window.Plotly?.purge(chart.plot), () => chart.redrawIfStale());
  }
  const show = () => live.arrived(chart, data, JSON.parse(context));
  // A chart that is out of sight is drawn a little later, so that those in view come first.
  const { top, bottom } = chart.root.getBoundingClientRect();
  clearTimeout(chart.waiting);
  loadPlotly(data.plotly).then(
    () => {
      if (top < innerHeight && bottom > 0) show();
      else chart.waiting = setTimeout(show, 250);
    },
    () => (chart.plot.textContent = "The chart library did not load. Reload the page."),
  );
}

// An event from inside a Streamlit fragment waits for a running page to finish, but a slider's move
// should interrupt it. So such sliders send through a "sender", a hidden component outside the
// fragment. This map holds each sender's `setTriggerValue`, by its name.
const senders = new Map();

/** Create or update a group of sliders. It sends its moves through the sender that it names, if any. */
export function sliders({ parentElement, data: bytes, setTriggerValue }) {
  if (!parentElement.group?.root.isConnected) {
    const created = (parentElement.group = new SliderGroup(parentElement));
    whileShown(created.root, () => created.remove());
  }
  const { group } = parentElement;
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const throughSender = (...event) => senders.get(data.sender)?.(...event);
  group.channel.connect(group.root, data.sender ? throughSender : setTriggerValue);
  group.show(data);
}

/** Register a sender under the name that its data holds. */
export function sender({ data, setTriggerValue }) {
  senders.set(new TextDecoder().decode(data), setTriggerValue);
}
