// What the course's site adds to JupyterLab's page, mostly so that no work is ever overwritten.

const HANDOUT = document.querySelector("script[data-handout]").dataset.handout;
const ACTIVE_TAB = `active tab of ${new URL("..", import.meta.url)}`; // a key in localStorage
const THIS_TAB = String(Math.random());
localStorage[ACTIVE_TAB] = THIS_TAB;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
while (!window.jupyterapp) await pause(50);
const app = window.jupyterapp;
const { commands, shell } = app;
const { contents, sessions } = app.serviceManager;
const store = contents.save.bind(contents);

const documents = () => [...shell.widgets("main")].filter((widget) => widget.context?.isReady);
const isActiveTab = () => localStorage[ACTIVE_TAB] === THIS_TAB;
/** What a student typed into a notebook or a text file, without any outputs. */
const typed = (content) =>
  JSON.stringify(content.cells?.map((cell) => [cell.source].flat().join("")) ?? content);

/** Store a file's content beside it: `bpe.ipynb` as `bpe (replaced 2027-01-31 14.05.09).ipynb`. */
function keepCopy(path, why, { type, format, content }) {
  const time = new Date().toLocaleString("sv").replaceAll(":", ".");
  return store(path.replace(/(\.\w+)?$/, ` (${why} ${time})$1`), { type, format, content });
}

// Saving

const lastSaved = new WeakMap(); // what had been typed into each open document by then

/** Let only the active tab save, and one save at a time, or two would look like a conflict. */
async function guardSaves({ context }) {
  await context?.ready;
  if (!context || lastSaved.has(context)) return;
  const now = () => typed(context.model.toJSON());
  const save = context.save.bind(context);
  let queue = Promise.resolve();
  lastSaved.set(context, now());
  async function saveIfActive() {
    if (!isActiveTab()) return stepBack();
    if (context.isDisposed) return;
    const saving = now();
    await save();
    lastSaved.set(context, saving);
    if (!context.isDisposed && now() !== saving) context.model.dirty = true; // typed meanwhile
  }
  context.save = () => (queue = queue.then(saveIfActive, saveIfActive));
}

function saveAll() {
  const changed = documents().filter(({ context }) => context.model.dirty);
  return Promise.all(changed.map(({ context }) => context.save()));
}

shell.currentChanged.connect(() => [...shell.widgets("main")].forEach(guardSaves));
commands.commandExecuted.connect((_, { id }) => /:(.*-)?run\b/.test(id) && saveAll());
addEventListener("blur", saveAll);
document.addEventListener("visibilitychange", saveAll);

// One tab at a time: the one that was loaded last

let hasSteppedBack = false;

async function stepBack() {
  if (isActiveTab() || hasSteppedBack) return;
  hasSteppedBack = true;
  const notice = document.createElement("dialog");
  notice.className = "course-notice";
  notice.innerHTML = `<p>The notebook is now open in another tab, so this one is out of date.</p>
    <button class="jp-mod-styled jp-mod-accept">Load the latest work here</button>`;
  notice.onclose = () => notice.showModal();
  notice.onkeydown = (event) => event.stopPropagation();
  document.body.append(notice);
  notice.showModal();
  const copies = documents().map(({ context }) => {
    const content = context.model.toJSON();
    if (!lastSaved.has(context) || typed(content) === lastSaved.get(context)) return null;
    return keepCopy(context.path, "other tab", { ...context.contentsModel, ...asStored(content) });
  });
  notice.querySelector("button").onclick = async () => {
    await Promise.all(copies);
    for (const { context } of documents()) context.model.dirty = false;
    location.reload();
  };
}

const asStored = (content) => ({ content, format: content.cells ? "json" : "text" });

addEventListener("storage", stepBack);
addEventListener("focus", stepBack);

// Restoring a copy

/** Close a notebook that is about to be replaced, and keep any work that it holds. */
async function setAside(path) {
  for (const widget of [...shell.widgets("main")].filter(({ context }) => context?.path === path)) {
    const { context } = widget;
    await guardSaves(widget);
    await context.sessionContext.ready; // a kernel that is still starting could not be stopped
    const lastSave = context.save(); // it comes after any that are under way
    context.save = async () => {};
    await lastSave;
    widget.dispose();
  }
  await sessions.stopIfNeeded(path); // or `check` would still see the old answers
  const stored = await contents.get(path, { content: true }).catch(() => null);
  if (!stored) return;
  const blank = await fetch(`../files/${encodeURIComponent(HANDOUT)}`)
    .then((response) => response.json())
    .catch(() => ({}));
  if (typed(stored.content) !== typed(blank)) await keepCopy(path, "replaced", stored);
}

async function open(path) {
  await commands.execute("docmanager:open", { path });
  // JupyterLab shows a launcher whenever nothing is open.
  [...shell.widgets("main")].find((widget) => widget.id.startsWith("launcher"))?.dispose();
}

// The file list uploads in base64. A large file comes in chunks: 1, 2, and so on, and -1 at last.
contents.save = async (path, options = {}) => {
  if (!path.endsWith(".ipynb") || options.format !== "base64") return store(path, options);
  if ((options.chunk ?? 1) === 1) await setAside(path);
  const saved = await store(path, options);
  if ((options.chunk ?? -1) === -1) await open(path);
  return saved;
};

/** Make this file the notebook that the site opens on, whatever the download was named. */
async function restore(file) {
  const content = await new Response(file).json().catch(() => null);
  if (!Array.isArray(content?.cells)) {
    return alert(`${file.name} is not a notebook. Choose an .ipynb file that you downloaded.`);
  }
  await setAside(HANDOUT);
  await store(HANDOUT, { type: "notebook", ...asStored(content) });
  await open(HANDOUT);
}

commands.addCommand("course:restore", {
  label: "Restore a Copy…",
  describedBy: { args: {} },
  execute() {
    const picker = document.createElement("input");
    Object.assign(picker, { type: "file", accept: ".ipynb" });
    picker.onchange = () => restore(picker.files[0]);
    picker.click();
  },
});

// The stop button

// Nothing can interrupt Python in a browser, so offer the one thing that does stop it.
commands.commandExecuted.connect((_, { id }) => {
  const kernel = shell.currentWidget?.context?.sessionContext.session?.kernel;
  if (id === "notebook:interrupt-kernel" || id === "kernelmenu:interrupt") {
    if (kernel?.status === "busy") commands.execute("notebook:restart-kernel");
  }
});

// Open on the notebook alone. JupyterLab shows the file list at several points as it starts.
const hideFileList = () => shell.leftCollapsed || shell.collapseLeft();
shell.layoutModified.connect(hideFileList);
for (const event of ["pointerdown", "keydown"]) {
  addEventListener(event, () => shell.layoutModified.disconnect(hideFileList), true);
}

await app.restored;
[...shell.widgets("main")].forEach(guardSaves);
hideFileList();
