// A drawing pad. Its state is a list of strokes, each a list of [x, y, milliseconds, pressure, azimuth, altitude].
// It follows one pointer at a time. A palm is a touch, so a pen takes over from any touch, and once a pen has
// written on the sheet, touches are ignored.
export default function ({ parentElement, data, setStateValue }) {
  const canvas = parentElement.querySelector("canvas");
  const ink = canvas.getContext("2d");
  if (canvas.sheet !== data.sheet) Object.assign(canvas, { sheet: data.sheet, strokes: data.strokes, writing: null });
  // Only a pen has an altitude.
  const byPen = (stroke) => stroke[0][5] > 0;

  function draw() {
    const scale = window.devicePixelRatio;
    Object.assign(canvas, { width: canvas.clientWidth * scale, height: canvas.clientHeight * scale });
    ink.scale(scale, scale);
    Object.assign(ink, { lineWidth: 2.5, lineCap: "round", lineJoin: "round", strokeStyle: getComputedStyle(canvas).color });
    for (const stroke of canvas.writing ? [...canvas.strokes, canvas.writing.stroke] : canvas.strokes) {
      ink.beginPath();
      for (const [x, y] of [stroke[0], ...stroke]) ink.lineTo(x, y);
      ink.stroke();
    }
  }
  function sensors(event) {
    if (event.pointerType !== "pen") return [0, 0, 0];
    // Older browsers give the tilt towards each axis instead of the two angles.
    const [x, y] = [event.tiltX, event.tiltY].map((tilt) => Math.tan((tilt * Math.PI) / 180));
    const altitude = event.altitudeAngle ?? Math.atan2(1, Math.hypot(x, y));
    return [event.pressure, event.azimuthAngle ?? Math.atan2(y, x), Math.max(altitude, 1e-3)];
  }
  function add(event) {
    const box = canvas.getBoundingClientRect();
    // Unlike the time stamp alone, this goes on rising after a reload.
    const time = performance.timeOrigin + event.timeStamp;
    canvas.writing.stroke.push([event.clientX - box.left, event.clientY - box.top, time, ...sensors(event)]);
  }
  function keep(strokes) {
    Object.assign(canvas, { strokes, writing: null });
    draw();
    setStateValue("strokes", strokes);
  }
  const isFollowed = (event) => event.pointerId === canvas.writing?.id;

  canvas.onpointerdown = (event) => {
    const isPen = event.pointerType === "pen";
    if (event.button || (event.pointerType === "touch" && canvas.strokes.some(byPen))) return;
    if (canvas.writing && !(isPen && canvas.writing.type !== "pen")) return;
    // Whatever touched the sheet before the first stroke of a pen was the hand coming to rest.
    if (isPen) canvas.strokes = canvas.strokes.filter((stroke) => !stroke.isTouch);
    canvas.writing = { id: event.pointerId, type: event.pointerType, stroke: [] };
    canvas.writing.stroke.isTouch = event.pointerType === "touch";
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    add(event);
    draw();
  };
  canvas.onpointermove = (event) => {
    if (!isFollowed(event)) return;
    const events = event.getCoalescedEvents?.();
    (events?.length ? events : [event]).forEach(add);
    draw();
  };
  canvas.onpointerup = (event) => isFollowed(event) && keep([...canvas.strokes, canvas.writing.stroke]);
  canvas.onpointercancel = (event) => isFollowed(event) && keep(canvas.strokes);
  parentElement.querySelector("#undo").onclick = () => keep(canvas.strokes.slice(0, -1));
  parentElement.querySelector("#clear").onclick = () => keep([]);
  const resizing = new ResizeObserver(draw);
  resizing.observe(canvas);
  return () => resizing.disconnect();
}
