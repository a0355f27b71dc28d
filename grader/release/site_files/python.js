// Pyodide, as the kernel's worker loads it, with two repairs. The query names the real Pyodide.

const PYODIDE = new URL(new URL(import.meta.url).searchParams.get("pyodide"), import.meta.url);

// Each write is a message that the page must draw, so a print in a loop would freeze the tab.
const CAP_OUTPUT = `
import pyodide_kernel as kernel

MOST, WRITE_COST, DISPLAY_COST = 100_000, 20, 100  # characters
NOTICE = "\\n… The rest of this cell's output is not shown: there is too much. A print in a loop?\\n"
write, publisher = type(kernel.stdout_stream).write, kernel.ipython_shell.display_pub
publish, room = publisher.publish, MOST

def start_cell(info):
    global room
    room = MOST

def spend(cost):
    global room
    room -= cost
    if room <= 0:
        write(kernel.stdout_stream, NOTICE)

def capped_write(stream, text):
    if room > 0:
        write(stream, text[:room])
        spend(len(text) + WRITE_COST)
    return len(text)

def capped_publish(*arguments, **options):
    if room > 0:
        publish(*arguments, **options)
        spend(DISPLAY_COST)

type(kernel.stdout_stream).write, publisher.publish = capped_write, capped_publish
kernel.ipython_shell.events.register("pre_run_cell", start_cell)
`;

export async function loadPyodide(options) {
  const real = await import(PYODIDE);
  const pyodide = await real.loadPyodide({ ...options, indexURL: new URL(".", PYODIDE).href });

  // Never remember a file of the file list: using one that was deleted there would crash Python.
  const { hashAddNode } = pyodide.FS;
  pyodide.FS.hashAddNode = (node) => {
    if (node.parent.mount?.mountpoint !== "/drive") hashAddNode(node);
  };

  const { runPythonAsync } = pyodide;
  pyodide.runPythonAsync = async (code, ...rest) => {
    const result = await runPythonAsync(code, ...rest);
    if (code.includes("import pyodide_kernel")) {
      pyodide.runPython(CAP_OUTPUT, { globals: pyodide.toPy({}) });
    }
    return result;
  };
  return pyodide;
}
