// The server holds all the marks. This sends it one action at a time, and shows what comes back.
const $ = (selector) => document.querySelector(selector);
const [comment, points, names, form] = ["#comment", "#points", "#names", "#item"].map($);

// A restarted server has a new token. The tab that it opens hands that to the older tabs.
const tokenKey = `token-${document.body.dataset.identity}`;
localStorage[tokenKey] = location.pathname.split("/")[1];

let shown = { pile: null, paper: "", piles: [], fields: {}, ...history.state };
let waiting = []; // functions that each make an action, from the page as it is by then
let isOffline = false;
let editing = ""; // the item in the form
let isChoosingItem = false;
const typed = new Set(); // fields with text that has yet to be saved
let moves = 0; // that were asked for, so that text goes to the answer that it was typed under
let movesMade = 0;
let seenComment = "";
const undos = [];

function act(...makers) {
  if (waiting.push(...makers) === makers.length) work();
}

async function work() {
  for (; waiting.length; waiting.shift()) {
    const action = waiting[0]();
    // The keys that follow a refusal were meant for a page on which it had worked.
    if (action && !(await send(action))) {
      [waiting, movesMade] = [[null], moves];
      if (action.do === "comment" && !typed.has(comment)) typed.add(comment), comment.value = action.text;
      if (action.do === "points" && points.value === action.points) typed.delete(points); // show what is saved
      fill();
    }
  }
  document.body.ariaBusy = "false";
}

async function send(action) {
  document.body.ariaBusy = "true";
  const body = JSON.stringify({ pile: shown.pile, paper: shown.paper, names: names.checked, ...action });
  let response;
  for (;;) {
    response = await fetch(`/${localStorage[tokenKey]}/act`, { method: "POST", body }).catch(() => null);
    if (!(isOffline = !response || response.status === 403)) break;
    warn("Not saved yet: grader mark has stopped. Start it again and open its address. This tab will then go on. Until then, keys do nothing.");
    await new Promise((resume) => setTimeout(resume, 500));
  }
  warn(response.ok ? "" : await response.text());
  if (response.ok) show(await response.json(), action);
  return response.ok;
}

function warn(text) {
  $("#alert").textContent = text;
  $("#alert").hidden = !text;
}

function show(view, action) {
  const last = undos.at(-1);
  const isSameComment = action.do === "comment" && last?.do === "comment" && last.paper === view.paper && last.pile === view.pile;
  if (isSameComment) last.step.after = view.step.after;
  else if (view.step && action.do !== "undo" && !action.isPartOfLast) undos.push({ ...view, do: action.do, html: null });
  else if (action.isPartOfLast) for (const side of ["before", "after"]) last.step[side].push(...view.step[side]);

  for (const [part, html] of Object.entries(view.html)) $(`#${part}`).innerHTML = html;
  if (view.paper !== shown.paper || view.pile !== shown.pile) $("#paper").scrollTop = 0;
  if (action.do === "comment") seenComment = action.text;
  if (action.do === "comment" && comment.value === action.text) typed.delete(comment);
  if (action.do === "points" && points.value === action.points) typed.delete(points);
  shown = view;
  fill();
  form.hidden = !view.pile;
  $("#piles [aria-current=true]").scrollIntoView({ block: "nearest", inline: "center" });
  $("#points-label").textContent = view.pile ? "Points" : "Final score";
  history.replaceState({ pile: view.pile, paper: view.paper }, "", `/${localStorage[tokenKey]}/`);
}

function fill() {
  for (const field of [comment, points]) {
    if (typed.has(field) || movesMade < moves) continue;
    const value = shown.fields[field.id] ?? "";
    if (field.value.trim() !== value) field.value = value;
    if (field === comment) seenComment = value;
  }
}

function move(make) {
  const text = comment.value;
  if (typed.has(comment)) act(() => ({ do: "comment", text, was: seenComment }));
  typed.clear();
  comment.value = points.value = "";
  moves += 1;
  edit(null);
  act(() => {
    [movesMade, seenComment] = [movesMade + 1, ""];
    return make();
  });
}

function saveComment() {
  const typedAt = moves;
  typed.add(comment);
  act(() => typedAt === moves && typed.has(comment) && { do: "comment", text: comment.value, was: seenComment });
}

const itemAt = (digit) => document.querySelectorAll(".item")[(+digit + 9) % 10];
const toggle = (item) => item && { do: "toggle", item: item.dataset.item, on: item.firstElementChild.ariaPressed !== "true" };

function edit(item) {
  editing = item?.dataset.item ?? "";
  form.points.value = item?.dataset.points ?? "";
  form.text.value = item?.dataset.text ?? "";
  $("#delete").hidden = !item;
  if (item) focus(form.points);
}

function focus(field) {
  field.focus();
  field.select();
}

// So that the space bar and the arrows scroll a long answer.
const focusAnswer = () => $("#paper").focus({ preventScroll: true });

const KEYS = {
  n: () => move(() => ({ go: "unmarked" })),
  ArrowRight: () => move(() => ({ go: "next" })),
  ArrowLeft: () => move(() => ({ go: "previous" })),
  q: () => move(() => ({ pile: shown.piles[(shown.piles.indexOf(shown.pile) + 1) % shown.piles.length], paper: "" })),
  u: () => move(() => {
    const { step, pile, paper } = undos.pop() ?? {};
    return step ? { do: "undo", step, pile, paper } : {};
  }),
  f: () => act(() => ({ do: shown.pile ? "all" : "keep" })),
  z: () => act(() => ({ do: "all", on: false })),
  k: () => act(() => ({ do: "keep" })),
  x: () => move(() => ({ do: "split" })),
  a: () => (edit(null), focus(form.points)),
  e: () => isChoosingItem = true,
  p: () => focus(points),
  c: () => comment.focus(),
  s: () => names.click(),
  o: () => $("#notebook")?.click(),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || key === "Shift") return;
  if (target.matches("textarea, input:not([type=checkbox])")) {
    const isDone = key === "Enter" && !event.shiftKey && !target.form;
    if (key === "Escape" && target.form) edit(null);
    if (!isDone && key !== "Escape") return;
    focusAnswer();
  } else if (isOffline || (event.repeat && !key.startsWith("Arrow"))) {
    return;
  } else if (/^\d$/.test(key)) {
    if (isChoosingItem) edit(itemAt(key));
    else act(() => toggle(itemAt(key)));
    isChoosingItem = false;
  } else {
    const press = KEYS[key.length === 1 ? key.toLowerCase() : key];
    isChoosingItem = false;
    if (!press) return;
    press();
  }
  event.preventDefault();
});

document.addEventListener("click", ({ target, detail: mouseClicks }) => {
  const button = target.closest("button");
  if (!button || isOffline) return;
  if (mouseClicks) focusAnswer(); // or the space bar would press this button again
  const { key, pile, count } = button.dataset;
  if (key) KEYS[key]();
  if (pile !== undefined) move(() => ({ pile, paper: "" }));
  if (count) act(() => ({ do: "count", on: count === "down" }));
  if (button.matches(".toggle")) act(() => toggle($(`[data-item=${button.parentElement.dataset.item}]`)));
  if (button.matches(".edit")) edit(button.parentElement);
  if (button.id === "delete") {
    const item = editing;
    edit(null);
    act(() => ({ do: "delete", item }));
  }
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!form.text.value.trim()) return form.text.focus();
  if (!/\d/.test(form.points.value)) return focus(form.points);
  // An item's id starts with the time, so that the oldest has the key 1.
  const item = editing || `i${Date.now().toString(36)}${Math.random().toString(36).slice(2, 5)}`;
  const definition = { do: "define", item, points: form.points.value, text: form.text.value };
  const isNew = !editing;
  act(() => definition, () => {
    if (form.text.value === definition.text) edit(null); // only now, since it may have been refused
    return isNew && { do: "toggle", item, isPartOfLast: true };
  });
  focusAnswer();
});

comment.addEventListener("input", saveComment);
points.addEventListener("input", () => typed.add(points));
points.addEventListener("blur", () => {
  const text = points.value;
  if (typed.has(points)) act(() => ({ do: "points", points: text }));
});
names.addEventListener("change", () => act(() => ({})));
addEventListener("focus", () => act(() => ({}))); // another tab may have changed something
addEventListener("beforeunload", (event) => (waiting.length || typed.size) && event.preventDefault());
focusAnswer();
act(() => ({ pile: shown.pile, paper: shown.paper, whole: true }));
