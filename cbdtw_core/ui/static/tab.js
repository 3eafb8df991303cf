// The tab keeps the secret of its workspace, which outlasts a reload and is in no address.
export default function ({ data, setStateValue }) {
  if (!window.cbdtw) {
    window.cbdtw = {};
    oneHistoryEntryAStep();
    window.addEventListener("click", closeThePhonesMenu);
    window.addEventListener("touchstart", keepTheTouchFromPlotly, true);
    window.addEventListener("keydown", tabIntoThePopover, true);
  }
  // Where the browser refuses storage, the secret still outlasts a lost connection.
  try {
    window.cbdtw.held ??= JSON.parse(sessionStorage.getItem("cbdtw"));
    if (data.secret) sessionStorage.setItem("cbdtw", JSON.stringify(data));
  } catch {}
  if (data.secret) window.cbdtw.held = data;
  else setStateValue("held", window.cbdtw.held ?? { secret: "", has_files: false });
}

// Streamlit adds an entry for each change of page and each write to the address. Here, only the first after
// something that the visitor did adds one, and the rest amend it.
function oneHistoryEntryAStep() {
  const push = history.pushState.bind(history);
  let isNewStep = false;
  for (const deed of ["pointerdown", "keydown", "click", "change", "drop"])
    window.addEventListener(deed, () => (isNewStep = true), true);
  window.addEventListener("popstate", () => (isNewStep = false));
  history.pushState = (...entry) => {
    if (isNewStep) push(...entry);
    else history.replaceState(...entry);
    isNewStep = false;
  };
}

function closeThePhonesMenu({ target }) {
  if (target.closest?.("[data-testid=stSidebarNavLink]"))
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
}

// Plotly would take a swipe for a zoom, and a tap for a click with no place. Charts fill a phone's screen, so they
// must scroll it. Those that are there to be zoomed, moved or selected in keep their touches.
function keepTheTouchFromPlotly(touch) {
  const plot = touch.target.closest?.(".draglayer")?.closest(".js-plotly-plot");
  if (plot?._fullLayout.dragmode === "zoom" && plot._context.scrollZoom !== true) touch.stopPropagation();
}

// An open popover comes last in the page, after all that it covers. Tab goes on from the focus, so that is put there.
function tabIntoThePopover({ key, shiftKey, target }) {
  const body = document.querySelector("[data-testid=stPopoverBody]");
  if (key !== "Tab" || shiftKey || !body || !target.matches("[data-testid=stPopoverButton]")) return;
  body.tabIndex = -1;
  body.focus();
}
