// A slider and buttons that move a chart through its frames. Plotly's own cannot be reached by keyboard, and
// forget their place whenever the chart is drawn again. The state is the value that was last chosen.
export default function ({ parentElement, data, setStateValue }) {
  const [slider, caption, headline, play] = ["input", "span", "output", "#play"].map((name) => parentElement.querySelector(name));
  const last = data.frames.length - 1;
  const film = JSON.stringify(data.frames);
  slider.max = last;
  // The answer to an earlier move must not pull the slider back.
  if (slider.film !== film || !slider.sent.includes(data.place)) Object.assign(slider, { film, sent: [data.place], value: data.place });
  if (slider.sent.at(-1) === data.place) slider.sent = [data.place];
  slider.ariaLabel = data.name;

  function draw() {
    const plot = document.querySelector(`.st-key-${data.chart} .js-plotly-plot`);
    if (!plot?._transitionData?._frames[slider.value] || plot.layout.meta === +slider.value) return;
    // Under Streamlit, plotly does not save a dragged camera, so the frame would snap the view back.
    if (plot.layout.scene) plot.layout.scene.camera = plot._fullLayout.scene.camera;
    const atOnce = { mode: "immediate", frame: { duration: 0, redraw: true }, transition: { duration: 0 } };
    window.Plotly.animate(plot, [slider.value], atOnce).catch(() => {});
  }
  function show(place = slider.value) {
    slider.value = place;
    const frame = data.frames[slider.value];
    slider.ariaValueText = frame.label;
    caption.textContent = `${data.name}: ${frame.label}`;
    headline.innerHTML = frame.headline;
    draw();
  }
  function rest() {
    clearInterval(slider.playing);
    slider.playing = null;
    play.textContent = "Play";
    slider.sent.push(+slider.value);
    setStateValue("value", data.frames[slider.value].value);
  }
  slider.advance = () => (+slider.value < last ? show(+slider.value + 1) : rest());

  slider.oninput = () => show();
  slider.onchange = rest;
  for (const [id, move] of [["#back", -1], ["#step", 1]]) {
    parentElement.querySelector(id).onclick = () => (show(+slider.value + move), rest());
  }
  play.onclick = () => {
    if (slider.playing) return rest();
    if (+slider.value === last) show(0);
    slider.playing = setInterval(() => (slider.isConnected ? slider.advance() : clearInterval(slider.playing)), data.pace);
    play.textContent = "Pause";
  };
  show();
  // The chart comes and goes on its own, as with a change of theme or of width.
  clearInterval(slider.watching);
  slider.watching = setInterval(draw, 250);
  return () => clearInterval(slider.watching);
}
