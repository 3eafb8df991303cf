// Streamlit's slider reports to Python only on release. Until then, this moves the cuts in the browser.
// data.edges[count - 1][side] are the segment edges of A (0) and B (1) for each count.
export default function ({ data }) {
  function follow(event) {
    const slider = event.closest?.("[class*=st-key-set_segments]")?.querySelector("input");
    const plot = document.querySelector(".st-key-segments_chart .js-plotly-plot");
    const cuts = slider && data.edges[slider.value - 1];
    if (!cuts || !plot?.data || !window.Plotly) return;
    const xs = {};
    cuts.forEach((edges, side) => {
      xs[`shade ${side}`] = edges;
      xs[`numbers ${side}`] = edges.slice(1).map((edge, k) => (edge + edges[k]) / 2);
    });
    const moving = plot.data.flatMap((trace, at) => (trace.meta in xs ? [at] : []));
    window.Plotly.restyle(plot, { x: moving.map((at) => xs[plot.data[at].meta]) }, moving);
  }
  const observer = new MutationObserver((changes) => follow(changes[0].target));
  const slider = document.querySelector("[class*=st-key-set_segments]");
  if (slider) observer.observe(slider, { subtree: true, attributeFilter: ["aria-valuetext"] });
  return () => observer.disconnect();
}
