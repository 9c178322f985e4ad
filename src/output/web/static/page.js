// Copy buttons and a quiet refresh. Every page works without them.
"use strict";

const REFRESH_TIMEOUT_MS = 10000;

async function copy(code, button) {
  getSelection().selectAllChildren(code);
  let copied = true;
  try {
    await navigator.clipboard.writeText(code.textContent.trimEnd());
  } catch {
    // The clipboard API exists only on HTTPS and localhost.
    copied = document.execCommand("copy");
  }
  if (copied) getSelection().removeAllRanges();
  button.textContent = copied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function addCopyButtons() {
  for (const code of document.querySelectorAll("pre > code")) {
    const button = document.createElement("button");
    button.textContent = "Copy";
    button.addEventListener("click", () => copy(code, button));
    code.after(button);
  }
}

// Replacing the page would take away what the reader is typing, selecting or has unfolded.
function isInUse(main) {
  const typing = main.contains(document.activeElement) && document.activeElement.matches("input, select");
  return typing || !getSelection().isCollapsed || main.querySelector("details[open]") !== null;
}

function admit(reason) {
  const notice = document.getElementById("stale");
  notice.querySelector("b").textContent = reason;
  notice.hidden = false;
}

async function refresh() {
  if (document.hidden) return;
  let fresh = null;
  try {
    const reply = await fetch(location.href, { signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS) });
    fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    // The notice below says so.
  }
  const main = document.querySelector("main");
  // A proxy's error or login page lacks the attribute.
  if (!fresh?.body.dataset.refresh) {
    admit("stagewatch does not answer.");
  } else if (isInUse(main)) {
    admit("Refreshing waits for you.");
  } else {
    const focused = main.contains(document.activeElement) && document.activeElement.href;
    main.replaceWith(fresh.querySelector("main"));
    document.title = fresh.title;
    document.body.dataset.refresh = fresh.body.dataset.refresh;
    addCopyButtons();
    [...document.links].find((link) => link.href === focused)?.focus({ preventScroll: true });
  }
}

function keepFresh() {
  setTimeout(() => refresh().finally(keepFresh), document.body.dataset.refresh * 1000);
}

addCopyButtons();
if (document.body.dataset.refresh) {
  keepFresh();
  document.addEventListener("visibilitychange", refresh);
}
