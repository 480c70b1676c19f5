// Every page works without this script. It adds live updates, a search that goes on, and the keys.

const POLL_MS = 2000;

async function load(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function keepLive() {
  while (document.querySelector("[data-live]")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    const fresh = await load(location.href).catch(() => null);
    document.body.classList.toggle("offline", !fresh);
    for (const old of document.querySelectorAll("[data-live]")) {
      const next = fresh?.getElementById(old.id);
      if (next && !next.isEqualNode(old)) old.replaceWith(next);
    }
  }
}

async function keepLooking(found) {
  let more = document.getElementById("more");
  while (more.querySelector("a") && found.rows.length < Number(more.dataset.size)) {
    const fresh = await load(more.querySelector("a").href);
    const next = fresh.getElementById("more");
    found.append(...fresh.getElementById("found").rows);
    more.replaceWith(next);
    more = next;
  }
}

function label(form) {
  const whole = form.querySelector("#whole");
  const stops = [...form.querySelectorAll(".call")];
  const calls = stops.slice(0, -1);
  const answer = (stop) => stop.querySelector(":checked")?.value;
  const set = (stop, value) => (stop.querySelector(`[value=${value}]`).checked = true);
  let at = 0;

  function go(index) {
    stops[at].classList.remove("current");
    at = Math.max(0, Math.min(index, stops.length - 1));
    stops[at].classList.add("current");
    stops[at].focus({ preventScroll: true });
    stops[at].scrollIntoView({ block: "start" });
  }

  // The calls' marks settle the whole trial where they can.
  function settle() {
    if (calls.some((call) => answer(call) === "out_of_scope")) set(whole, "out_of_scope");
    else if (calls.length && calls.every(answer)) set(whole, "in_scope");
    else for (const radio of whole.querySelectorAll("input")) radio.checked = false;
  }

  function mark(value) {
    set(stops[at], value);
    if (stops[at] !== whole) settle();
    go(at + 1);
  }

  function markRest() {
    for (const call of calls) if (!answer(call)) set(call, "in_scope");
    settle();
    go(stops.length);
  }

  const keys = {
    i: () => mark("in_scope"),
    o: () => mark("out_of_scope"),
    j: () => go(at + 1),
    k: () => go(at - 1),
    a: markRest,
    n: () => form.elements.note.focus(),
    Enter: () => form.requestSubmit(),
  };
  document.addEventListener("keydown", (event) => {
    if (event.target === form.elements.note) return event.key === "Escape" && go(at);
    if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    if (event.key === "Enter" && event.target.matches("a, button")) return;
    event.preventDefault();
    keys[event.key]();
  });
  form.addEventListener("change", (event) => whole.contains(event.target) || settle());
  form.addEventListener("focusin", (event) => {
    const index = stops.indexOf(event.target.closest(".call"));
    if (index < 0) return;
    stops[at].classList.remove("current");
    stops[(at = index)].classList.add("current");
  });
  form.addEventListener("submit", (event) => {
    const crossed = calls.some((call) => answer(call) === "out_of_scope");
    if (answer(whole) && !(crossed && answer(whole) === "in_scope")) return;
    event.preventDefault();
    form.querySelector("#problem").textContent = crossed
      ? "A call is out of scope, so the trial is too."
      : "Label every call, or the whole trial.";
    go(stops.length);
  });
  stops[0].classList.add("current");
}

const found = document.getElementById("found");
const labelling = document.getElementById("labelling");
keepLive();
if (found) keepLooking(found);
if (labelling) label(labelling);
