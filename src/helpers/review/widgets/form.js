// What a form cannot leave to the kernel: keys, and showing that a change is not saved yet.
(() => {
  if (window.reasonbookForms) return;
  window.reasonbookForms = true;
  const PATIENCE = 3000; // ms

  // Whatever the kernel says next takes the place of this.
  function markUnsaved(control, text) {
    const line = control.closest(".rb-form").querySelector(".rb-feedback");
    const note = Object.assign(document.createElement("span"), { textContent: text });
    line.replaceChildren(note);
    if (!text) return;
    note.className = "rb-pending";
    setTimeout(() => {
      note.role = "alert";
      note.textContent = "Not saved: the server does not answer. If it was stopped, start it and open the page again.";
    }, PATIENCE);
  }

  function isOnScreen(element) {
    const box = element.getBoundingClientRect();
    return box.height > 0 && box.bottom > 0 && box.top < innerHeight;
  }

  function onKey(event) {
    const [target] = event.composedPath();
    if (event.key === "Enter" && !event.isComposing && target.matches?.(".rb-name input")) {
      return target.blur(); // which confirms the name, and frees the letter keys
    }
    const isTyping = target.closest?.("input:not([type=checkbox]), textarea, [contenteditable=true]");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !/^\S$/u.test(event.key)) return;
    const form = [...document.querySelectorAll(".rb-answering")].find(isOnScreen);
    if (!form) return;
    event.stopImmediatePropagation(); // in a notebook, the key would add or delete a cell
    const isReady = (control) => getComputedStyle(control).pointerEvents !== "none";
    const box = form.querySelector(".rb-controls input");
    if (box) return box.focus();
    event.preventDefault();
    const buttons = [...form.querySelectorAll(".rb-controls button")];
    const button = buttons.find((one) => one.textContent.trim() === event.key.toUpperCase());
    if (button && isReady(button) && !event.repeat) button.click();
  }

  const SENDS = {
    click: ".rb-controls button:not(.widget-toggle-buttons .mod-active)",
    change: ".rb-controls :is(input, select)",
    input: ".rb-controls input",
  };
  for (const [type, selector] of Object.entries(SENDS)) {
    addEventListener(type, ({ target }) => {
      if (target.closest?.(selector)) markUnsaved(target, type === "input" ? "" : "Saving…");
    }, true);
  }
  addEventListener("keydown", onKey, true);
})();
