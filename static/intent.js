// One intention makes one move: a double click, a bounced Enter or a held key counts once.
"use strict";

const SAME_INTENTION_MS = 650;
const SAME_SPOT_PX = 20;

function ignoreSecondClicks() {
  let last = { time: -Infinity };
  addEventListener("click", (event) => {
    const control = event.target.closest("#game :is(button, a, summary)");
    if (!control || !event.detail) return;  // A key press makes a click without a count.
    const click = { time: event.timeStamp, x: event.clientX, y: event.clientY };
    const isSameSpot = Math.hypot(click.x - last.x, click.y - last.y) < SAME_SPOT_PX;
    if (isSameSpot && click.time - last.time < SAME_INTENTION_MS) event.preventDefault();
    else last = click;
  }, { capture: true });
}

// In the advisor's input, a quick Enter ends an answer that was typed ahead, so it always counts.
function ignoreSecondPresses() {
  let lastTime = -Infinity;
  addEventListener("keydown", (event) => {
    const presses = event.key === "Enter" || (event.key === " " && event.target.matches("button"));
    if (!presses || !event.target.closest("#game")) return;
    const isBounce = event.target.closest("#move") && event.timeStamp - lastTime < SAME_INTENTION_MS;
    if (event.repeat || isBounce) event.preventDefault();
    else lastTime = event.timeStamp;
  }, { capture: true });
}
