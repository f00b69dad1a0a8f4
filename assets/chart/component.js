// The Streamlit components around a Chart and around a group of sliders.

document.head.append(element("style", {}, STYLE));

function loadPlotly(url) {
  window.plotlyLoading ??= new Promise((resolve, reject) => {
    document.head.append(element("script", { src: url, onload: resolve, onerror: reject }));
  });
  return window.plotlyLoading;
}

/** Calls `check` now and then, and `end` once `root` has left the page. Streamlit announces
 * neither that nor a change of theme. */
function whileShown(root, check, end) {
  const watch = setInterval(() => {
    if (root.isConnected) return check();
    clearInterval(watch);
    end();
    live.settle();
  }, 400);
}

export function chart({ parentElement, data: bytes, setTriggerValue }) {
  const [context, options, figure] = new TextDecoder().decode(bytes).split("\n");
  const isNew = !parentElement.chart?.root.isConnected;
  if (isNew) parentElement.chart = new Chart(parentElement);
  const { chart } = parentElement;
  chart.report = (changes) => {
    chart.received = null; // the answer must be drawn, even if it is a refusal
    setTriggerValue("event", changes);
  };
  const isSame = chart.received === options + figure;
  const data = isSame ? chart.latest : { ...JSON.parse(figure), ...JSON.parse(options) };
  [chart.received, chart.latest] = [options + figure, data];
  if (isNew) {
    chart.fit(data);
    whileShown(chart.root, () => chart.redrawIfStale(), () => window.Plotly?.purge(chart.plot));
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

export function sliders({ parentElement, data: bytes, setTriggerValue }) {
  if (!parentElement.group?.root.isConnected) {
    const group = (parentElement.group = new SliderGroup(parentElement));
    whileShown(group.root, () => group.repeatIfUnheard(), () => group.remove());
  }
  const data = JSON.parse(new TextDecoder().decode(bytes));
  parentElement.group.send = (event) => (data.sender ? senders.get(data.sender) : setTriggerValue)?.("event", event);
  parentElement.group.show(data);
}

const senders = new Map();

/** Shows nothing, and reports the moves of the sliders that name it. */
export function sender({ data, setTriggerValue }) {
  senders.set(new TextDecoder().decode(data), setTriggerValue);
}
