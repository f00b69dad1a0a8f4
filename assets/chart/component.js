// The Streamlit component around a Chart.

function loadPlotly(url) {
  window.plotlyLoading ??= new Promise((resolve, reject) => {
    document.head.append(element("script", { src: url, onload: resolve, onerror: reject }));
  });
  return window.plotlyLoading;
}

export default function ({ parentElement, data: bytes, setTriggerValue }) {
  const received = new TextDecoder().decode(bytes);
  const data = JSON.parse(received);
  const isNew = !parentElement.chart?.root.isConnected;
  if (isNew) parentElement.chart = new Chart(parentElement);
  const { chart } = parentElement;
  chart.report = (changes) => {
    chart.received = null; // the answer must be drawn, even if it is a refusal
    setTriggerValue("view", changes);
  };
  if (isNew) {
    chart.fit(data);
    // Streamlit announces no change of theme.
    const watch = setInterval(() => {
      if (chart.root.isConnected) return chart.redrawIfStale();
      clearInterval(watch);
      window.Plotly?.purge(chart.plot);
    }, 400);
  }
  if (chart.received === received) return;
  chart.received = received;
  // A chart that is out of sight waits for the one in view.
  const { top, bottom } = chart.root.getBoundingClientRect();
  clearTimeout(chart.waiting);
  loadPlotly(data.plotly).then(
    () => {
      if (top < innerHeight && bottom > 0) chart.show(data);
      else chart.waiting = setTimeout(() => chart.show(data), 250);
    },
    () => (chart.plot.textContent = "The chart library did not load. Reload the page."),
  );
}
