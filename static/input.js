// Turns clicks, taps and keys into presses for the queue. A double click or a held key counts once.

// Presses 500 ms apart are a double click, and presses 550 ms apart are not.
const DOUBLE_CLICK_MS = 525;
const FINGER_PIXELS = 50;
const CONTROLS = "button, a, summary";

function listenToPresses(queue) {
  ignoreSecondClicks();
  ignoreSecondEnters();
  listenToClicks(queue);
  listenToKeys(queue);
  addEventListener("change", ({ target }) => {
    if (!target.matches("#game select")) return;
    const name = `${target.labels[0].textContent} ${target.value}`;
    queue.add({ ...pressOfButton(target.form.querySelector("button")), name });
  });
  addEventListener("pointerdown", (event) => {
    document.documentElement.classList.toggle("is-touch", event.pointerType === "touch");
  });
}

// Returns the Latin letter of a key. On a layout such as Greek, that goes by the key's position.
function letterOf({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const isLatinLayout = /^[\p{Script=Latin}'"]/u.test(key);  // Dvorak has ' in the place of Q.
  return !isLatinLayout && /^Key[A-Z]$/.test(code) ? code[3] : null;
}

function hasModifier(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

function ignorePress(event, hint) {
  event.preventDefault();
  event.stopImmediatePropagation();
  showHint(hint);
}

// A second click falls on the first one's button, or within a finger's width on whatever replaced it.
// Rapid taps that skip the computer's turn must not land on Quit, so that needs a pause before it.
function ignoreSecondClicks() {
  let first = null;
  addEventListener("click", (event) => {
    if (!event.detail || !byId("game")) return;  // `detail` is 0 for a click from the keyboard.
    const { clientX: x, clientY: y, timeStamp: time } = event;
    const control = event.target.closest(CONTROLS);
    if (first && time - first.time < DOUBLE_CLICK_MS && isSamePlace(first, x, y, control)) {
      ignorePress(event, "A double click counts once.");
      if (control?.value === "quit") first.time = time;
      if (document.activeElement.matches("body, a")) focusNextStep();  // The click took it away.
    } else if (control?.matches("main :not([data-repeats])")) {
      first = { time, x, y, box: control.getBoundingClientRect(), label: control.textContent };
    } else if (event.target.closest(".revealing")) {
      first = { time, x, y, box: byId("game").getBoundingClientRect() };
    } else {
      first = null;
    }
  }, { capture: true });
}

function isSamePlace(first, x, y, control) {
  const { left, right, top, bottom } = first.box;
  const isInBox = x >= left && x <= right && y >= top && y <= bottom;
  const isSameButton = control && control.textContent === first.label;
  return isInBox && (isSameButton || Math.hypot(x - first.x, y - first.y) <= FINGER_PIXELS);
}

// A second Enter is in the same place unless the player has moved the focus, or typed, in between.
function ignoreSecondEnters() {
  let first = null;
  addEventListener("focusmoved", () => {
    if (first) first.place = document.activeElement;
  });
  addEventListener("keydown", (event) => {
    const { key, target, timeStamp } = event;
    const isPress = key === "Enter" || (key === " " && target.matches("button"));
    if (!isPress || !target.closest("#game")) {
      first = null;
      return;
    }
    const isSecond = first?.place === target && timeStamp - first.time < DOUBLE_CLICK_MS;
    const alwaysCounts = target.matches("[data-repeats]") || (target.id === "answer" && target.value);
    if (event.repeat) ignorePress(event, "A held key counts once.");
    else if (isSecond && !alwaysCounts) ignorePress(event, "A double Enter counts once.");
    else first = { time: timeStamp, place: target };
  }, { capture: true });
}

// Enter in a text box makes a click on its form's button, so this sees typed answers too.
function listenToClicks(queue) {
  addEventListener("click", (event) => {
    const control = event.target.closest(CONTROLS);
    if (!control || event.defaultPrevented) return;
    if (control.id === "retry") queue.send();
    else if (control.id === "dismiss") queue.clear();
    else if (control.matches("[data-dismisses]")) dismissBanner(event, control);
    else if (control.form?.method === "post" && byId("game")) submitInPlace(event, control, queue);
    else if (control.href && queue.length && !hasModifier(event) && !event.shiftKey) {
      event.preventDefault();
      queue.followWhenEmpty(control);
    }
  });
}

function dismissBanner(event, control) {
  event.preventDefault();
  control.closest(".note").remove();
}

function submitInPlace(event, button, queue) {
  event.preventDefault();
  if (event.detail && !button.closest(".felt")) focusNextStep();  // So that Enter plays on.
  if (button.matches("[data-scrolls-up]")) scrollTo(0, 0);  // What it brings is on the table.
  const input = button.form.id === "ask" && byId("answer");
  if (!input) {
    queue.add(pressOfButton(button));
    if (button.form.matches("#pick, #undo, #restart")) clearHalfTypedAnswer();
    return;
  }
  if (!input.value && queue.hasFailed) return queue.send();
  queue.add({ ...pressOfButton(button), name: input.value || "an empty answer" });
  input.value = "";
}

// The next question must not inherit what was typed for this one.
function clearHalfTypedAnswer() {
  const input = byId("answer");
  if (!input?.value) return;
  showHint(`The “${input.value}” that you typed was not sent.`);
  input.value = "";
}

// A letter plays cherries. A digit goes to the advisor's input, wherever the focus was.
function listenToKeys(queue) {
  const isForList = watchLists();
  addEventListener("keydown", (event) => {
    const isTyping = isForList(event) || event.target.matches("input[type=text], textarea");
    if (isTyping || event.defaultPrevented || hasModifier(event)) return;
    if (/^[0-9-]$/.test(event.key)) byId("answer")?.focus({ preventScroll: true });
    if (event.key === "Enter" && event.target.matches(".finished #status")) showHint("The game is over.");
    const letter = letterOf(event);
    const name = byId("shortcuts")?.checked && JSON.parse(byId("move")?.dataset.keys ?? "{}")[letter];
    if (!name) return;
    if (event.repeat) showHint("A held key counts once.");
    else queue.add(pressOfKey(letter, name));
  });
}

// A <select> list, such as Decks, keeps the focus after it has been used, whether or not its value changed.
// So only the first key after the focus came is meant for it, and none is after a click on it.
// Returns a function that says whether a key is meant for a list.
function watchLists() {
  let used = null;
  for (const type of ["pointerdown", "change"]) {
    addEventListener(type, ({ target }) => { used = target.closest("select") ?? used; });
  }
  addEventListener("focusin", ({ target }) => {
    if (target !== used) used = null;
  });
  return ({ target, key }) => {
    const isFirstKey = target.matches("select") && target !== used;
    if (isFirstKey && key !== "Shift") used = target;  // On some layouts, a digit needs Shift.
    return isFirstKey;
  };
}
