// Streamlit's slider reports only on release, and a changed figure makes it build the chart anew.
// So the charts stay as they were first sent, and this redraws them in place for the count that the slider shows.
// It is mounted twice: for the page's present frame and its clicks, and in a fragment that fetches other counts.
const SLIDER = "[class*=st-key-set_segments]";
const NEAR = 5;
const live = (window.cbdtwLive ??= { frames: {} });

const plotOf = (key) => document.querySelector(`.st-key-${key} .js-plotly-plot`);

function sync() {
  live.isQueued = false;
  if (!live.page) return;
  const slider = document.querySelector(`${SLIDER} input:enabled`);
  const count = slider ? +slider.value : live.page.count;
  const frame = count === live.page.count ? live.page.frame : live.frames[count];
  for (const [key, { id, json }] of Object.entries(frame ?? {})) {
    const plot = plotOf(key);
    // While another scene's chart is still on the page, its traces are not the ones to keep.
    if (!plot?._fullLayout || plot.layout.uirevision !== live.page.scene || plot.layout.meta === id) continue;
    const { data, layout } = JSON.parse(json);
    const still = plot.data.filter((trace) => trace.meta === "still");
    window.Plotly.react(plot, data.map((trace) => trace ?? still.shift()), { ...plot.layout, ...layout, meta: id });
  }
  if (slider) fetchAround(count, +slider.max);
}

function soon() {
  if (!live.isQueued) requestAnimationFrame(sync);
  live.isQueued = true;
}

// A held slider needs its own count. Where counts are cheap, those that it may reach next come too.
function fetchAround(count, most) {
  const isNear = document.querySelector(`${SLIDER}:hover, ${SLIDER}:focus-within`);
  if (!live.ask || live.isAsking || !(live.isHeld || (isNear && count === live.page.count))) return;
  const reach = live.isSlow ? 0 : live.isHeld ? most : NEAR;
  const lacking = Array.from({ length: most }, (_, k) => k + 1)
    .filter((k) => Math.abs(k - count) <= reach && k !== live.page.count && !(k in live.frames))
    .sort((a, b) => Math.abs(a - count) - Math.abs(b - count));
  // Resting by the slider, wait until it is about to run out, rather than fetch one count at every step.
  if (!lacking.length || (!live.isHeld && Math.abs(lacking[0] - count) > 2)) return;
  live.isAsking = true;
  live.ask(lacking);
}

// Plotly reports clicks on markers only. This reports any place in a plot, on its axes.
function click({ target, clientX, clientY }) {
  const chart = live.page.clickable.find((key) => plotOf(key)?.contains(target));
  if (!chart || target.closest(".modebar")) return;
  const plot = plotOf(chart), box = plot.getBoundingClientRect();
  for (const { xaxis, yaxis } of Object.values(plot._fullLayout._plots)) {
    const x = clientX - box.left - xaxis._offset, y = clientY - box.top - yaxis._offset;
    if (x >= 0 && x <= xaxis._length && y >= 0 && y <= yaxis._length)
      return live.report({ chart, axes: xaxis._id + yaxis._id, x: xaxis.p2d(x), y: yaxis.p2d(y) });
  }
}

function watch() {
  const stop = new AbortController(), observer = new MutationObserver(soon);
  const on = (type, listener) => document.addEventListener(type, listener, { capture: true, signal: stop.signal });
  observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-valuetext"] });
  on("click", click);
  on("pointerdown", ({ target }) => (live.isHeld = !!target.closest?.(SLIDER)));
  for (const type of ["pointerup", "pointercancel"]) on(type, () => (live.isHeld = false));
  for (const type of ["pointerdown", "pointerover", "focusin"]) on(type, soon);
  return () => (stop.abort(), observer.disconnect());
}

export default function ({ data, setTriggerValue }) {
  if (data.scene !== live.scene) Object.assign(live, { scene: data.scene, frames: {}, isSlow: false });
  soon();
  if (!data.frame) {
    Object.assign(live.frames, data.frames);
    live.isSlow = data.is_slow ?? live.isSlow;
    Object.assign(live, { isAsking: false, ask: (counts) => setTriggerValue("wanted", counts) });
    return;
  }
  live.stop?.();
  Object.assign(live, { page: data, report: (place) => setTriggerValue("click", place), stop: watch() });
  return () => {
    if (live.page !== data) return;
    live.stop();
    live.page = null;
  };
}
