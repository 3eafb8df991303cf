// What a lesson's page has to do in the browser. data is the step in view.
export default function ({ parentElement, data }) {
  if (parentElement.step && parentElement.step !== data) {
    const heading = document.querySelector(".st-key-lesson h2");
    const isInSight = heading?.getBoundingClientRect().top > 60;
    if (!isInSight) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
    // After Next, the keyboard goes on from the new heading. Among the steps' buttons it stays where it is.
    if (heading && !document.activeElement?.closest(".st-key-steps")) {
      heading.tabIndex = -1;
      heading.focus({ preventScroll: true });
    }
  }
  parentElement.step = data;
}
