// A drawing pad. Its state is a list of strokes, each a list of [x, y, milliseconds, pressure].
export default function ({ parentElement, data, setStateValue }) {
  const canvas = parentElement.querySelector("canvas");
  const pen = canvas.getContext("2d");
  if (canvas.sheet !== data.sheet) Object.assign(canvas, { sheet: data.sheet, strokes: data.strokes, stroke: null });

  function draw() {
    const scale = window.devicePixelRatio;
    Object.assign(canvas, { width: canvas.clientWidth * scale, height: canvas.clientHeight * scale });
    pen.scale(scale, scale);
    Object.assign(pen, { lineWidth: 2.5, lineCap: "round", lineJoin: "round", strokeStyle: getComputedStyle(canvas).color });
    for (const stroke of canvas.strokes) {
      pen.beginPath();
      for (const [x, y] of [stroke[0], ...stroke]) pen.lineTo(x, y);
      pen.stroke();
    }
  }
  function add(event) {
    const box = canvas.getBoundingClientRect();
    const pressure = event.pointerType === "pen" ? event.pressure : 0;
    canvas.stroke.push([event.clientX - box.left, event.clientY - box.top, event.timeStamp, pressure]);
  }
  function keep(strokes) {
    Object.assign(canvas, { strokes, stroke: null });
    draw();
    setStateValue("strokes", strokes.map((stroke) => [...stroke]));
  }

  canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    canvas.strokes.push((canvas.stroke = []));
    add(event);
    draw();
  };
  canvas.onpointermove = (event) => {
    if (!canvas.stroke || !event.isPrimary) return;
    const events = event.getCoalescedEvents?.();
    (events?.length ? events : [event]).forEach(add);
    draw();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => event.isPrimary && canvas.stroke && keep(canvas.strokes);
  parentElement.querySelector("#undo").onclick = () => keep(canvas.strokes.slice(0, -1));
  parentElement.querySelector("#clear").onclick = () => keep([]);
  const resizing = new ResizeObserver(draw);
  resizing.observe(canvas);
  return () => resizing.disconnect();
}
