// The entry points of the dashboard's module, which pages/widgets/component.py mounts as Streamlit
// components. Streamlit calls one whenever its data changes, with the element to draw in and with
// `setTriggerValue`, which sends an event to Python. pages/routes/scripts.py joins this file to those
// that define STYLE, Chart, SliderGroup and `live`, which keeps charts in step with sliders.

document.head.append(element("style", {}, STYLE));

/** Return a promise that Plotly has loaded. Only the first call fetches it. */
function loadPlotly(url) {
  window.plotlyLoading ??= new Promise((resolve, reject) => {
    document.head.append(element("script", { src: url, onload: resolve, onerror: reject }));
  });
  return window.plotlyLoading;
}

/**
 * Call `end` once `root` has left the page, and until then call `check` now and again. This polls,
 * since Streamlit announces neither that nor a change of theme.
 */
function whileShown(root, end, check = () => {}) {
  const watch = setInterval(() => {
    if (root.isConnected) return check();
    clearInterval(watch);
    end();
    live.settle();
  }, 400);
}

/** Create or update a chart. Its data is three lines of JSON: the page's context, options and figure. */
export function chart({ parentElement, data: bytes, setTriggerValue }) {
  const [context, options, figure] = new TextDecoder().decode(bytes).split("\n");
  const isNew = !parentElement.chart?.root.isConnected;
  if (isNew) parentElement.chart = new Chart(parentElement);
  const { chart } = parentElement;
  chart.report = (changes) => {
    chart.received = null; // The answer must be drawn even if it is the same, as after a refusal.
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
  // A chart that is out of sight waits for the one in view.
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

// This holds the `setTriggerValue` of each hidden sender, by the sender's name.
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

/** Register a hidden component outside any fragment, whose events can interrupt a running page. */
export function sender({ data, setTriggerValue }) {
  senders.set(new TextDecoder().decode(data), setTriggerValue);
}
