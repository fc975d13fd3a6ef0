// Remembers whether keyboard shortcuts are on, and whether the teaching panel is open.

// A browser that blocks storage throws on any use of it. A choice then lasts for one page.
function isSwitchedOn(name, byDefault) {
  try {
    return { on: true, off: false }[localStorage.getItem(name)] ?? byDefault;
  } catch {
    return byDefault;
  }
}

function rememberSwitch(name, isOn) {
  try { localStorage.setItem(name, isOn ? "on" : "off"); } catch { /* As above. */ }
}

function showShortcuts() {
  const isOn = Boolean(byId("shortcuts")?.checked);
  document.documentElement.classList.toggle("has-shortcuts", isOn);
  for (const button of document.querySelectorAll("#move [data-key]")) {
    if (isOn) button.setAttribute("aria-keyshortcuts", button.dataset.key);
    else button.removeAttribute("aria-keyshortcuts");
  }
}

function keepSwitches() {
  let knownPanel = null;  // An update of the page may bring a new one.
  const teach = new URLSearchParams(location.search).get("teach");
  if (teach === "0" || teach === "1") rememberSwitch("trace", teach === "1");

  function restore() {
    const [shortcuts, panel] = [byId("shortcuts"), byId("trace")];
    if (shortcuts) shortcuts.checked = isSwitchedOn("shortcuts", shortcuts.checked);
    if (panel && panel !== knownPanel) panel.open = isSwitchedOn("trace", panel.open);
    knownPanel = panel;
    showShortcuts();
  }

  addEventListener("DOMContentLoaded", restore);
  addEventListener("pageupdate", restore);
  addEventListener("change", (event) => {
    if (event.target !== byId("shortcuts")) return;
    rememberSwitch("shortcuts", event.target.checked);
    showShortcuts();
  });
  addEventListener("click", (event) => {
    if (event.target.closest("#trace summary")) rememberSwitch("trace", !byId("trace").open);
  });
}
