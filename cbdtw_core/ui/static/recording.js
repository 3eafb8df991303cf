// Plotly pans and zooms a recording by itself. This tells Python what is in view, draws the detail that comes
// back, and reports any stretch that is dragged across. data.lanes holds that detail.
export default function ({ data, setStateValue, setTriggerValue }) {
  // Streamlit calls this again whenever the data changes, and cleans up only at the very end.
  window.leaveRecording?.();
  let plot, pause;
  const listeners = {
    plotly_relayout(change) {
      if (!Object.keys(change).some((name) => /^xaxis\.(auto)?range/.test(name))) return;
      clearTimeout(pause);
      pause = setTimeout(() => setStateValue("window", [...plot.layout.xaxis.range]), 120);
    },
    plotly_selected(selection) {
      if (!selection?.range) return;
      setTriggerValue("stretch", selection.range.x);
      window.Plotly.update(plot, { selectedpoints: null }, { selections: [] });
    },
  };
  // The wheel goes on scrolling the page. With Ctrl, as in a pinch on a trackpad, it zooms.
  const wheel = (event) => event.ctrlKey || event.metaKey || event.stopPropagation();

  function release() {
    for (const name in listeners) plot?.removeListener?.(name, listeners[name]);
    plot?.removeEventListener("wheel", wheel, true);
  }
  // The chart appears after this component, and is replaced whenever its figure changes.
  function attach() {
    const shown = document.querySelector(".st-key-recording_chart .js-plotly-plot");
    if (shown === plot || !shown?.on || shown.layout?.meta !== data.recording || !window.Plotly) return;
    release();
    plot = shown;
    for (const name in listeners) plot.on(name, listeners[name]);
    plot.addEventListener("wheel", wheel, true);
    const lanes = plot.data.flatMap((trace, at) => (trace.meta === "lane" ? [at] : []));
    if (data.lanes) window.Plotly.restyle(plot, data.lanes, lanes);
  }
  attach();
  const watch = setInterval(attach, 100);
  window.leaveRecording = () => {
    clearInterval(watch);
    release();
  };
  return window.leaveRecording;
}
