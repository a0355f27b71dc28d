"""Whole notebooks with right answers, in the styles of public tokenizer notebooks."""

import re
from textwrap import indent

import pytest
from as_a_student import checked_by_a_student
from support import notebook, run_grader, solved
from toy import failures, results_in, write_files

COUNT = """def count_pairs(ids):
    counts = {}
    for pair in zip(ids, ids[1:]):
        counts[pair] = counts.get(pair, 0) + 1
    return counts"""
MERGE = """def merge(ids, pair, new_id):
    out, rest = [], list(reversed(ids))
    while rest:
        out.append(rest.pop())
        if rest and (out[-1], rest[-1]) == pair:
            out[-1] = new_id
            rest.pop()
    return out"""
TRAIN = """def train(text, vocab_size):
    ids, merges = list(text.encode()), {}
    for new_id in range(256, vocab_size):
        stats = count_pairs(ids)
        if not stats:
            break
        pair = max(stats, key=stats.get)
        ids = merge(ids, pair, new_id)
        merges[pair] = new_id
    return merges"""
ENCODE = """def encode(text, merges):
    ids = list(text.encode())
    for pair, new_id in merges.items():
        ids = merge(ids, pair, new_id)
    return ids"""
DECODE = """def decode(ids, merges):
    vocab = {i: bytes([i]) for i in range(256)}
    for (a, b), new_id in merges.items():
        vocab[new_id] = vocab[a] + vocab[b]
    return b"".join(vocab[i] for i in ids).decode(errors="replace")"""
ALL = COUNT, MERGE, TRAIN, ENCODE, DECODE
DEMO = "text = 'the cat sat on the mat'\nmerges = train(text, 260)\nids = encode(text, merges)"


def using(first_id):
    """The answers, with the expression `first_id` in place of 256."""
    return [cell.replace("256", first_id) for cell in ALL]


def training(line):
    """The answers, with `line` in the training loop."""
    return COUNT, MERGE, TRAIN.replace("ids = merge", f"{line}\n        ids = merge"), *ALL[3:]


BPE = {
    "class_with_wrappers": (
        "class Tokenizer:\n" + "\n".join(indent(f"@staticmethod\n{cell}", "    ") for cell in ALL),
        "tok = Tokenizer()",
        "count_pairs, merge = tok.count_pairs, tok.merge",
        "def train(text, vocab_size):\n    return tok.train(text, vocab_size)",
        "for name in ('encode', 'decode'):\n    globals()[name] = getattr(tok, name)",
    ),
    "methods_added_cell_by_cell": (
        "class BPE: pass\ndef patch(f):\n    setattr(BPE, f.__name__, staticmethod(f))",
        *ALL[:3],
        "@patch\n" + ENCODE.replace("def encode", "def to_ids"),
        DECODE + "\nBPE.to_text = staticmethod(decode)",
        "def encode(text, merges): return BPE().to_ids(text, merges)",
        "def decode(ids, merges): return BPE.to_text(ids, merges)",
    ),
    "colab_drive": (
        "from google.colab import drive, files\ndrive.mount('/content/drive')",
        "%cd /content/drive/MyDrive/nlp\n!ls",
        "#@title Settings\nBASE = 256 #@param {type:'integer'}",
        "with open('wiki.txt') as f:\n    text = f.read()\nprint(len(text))",
        *using("BASE"),
        "merges = train(text, 300)\nfiles.download('merges.json')",
    ),
    "downloads": (
        "import os, urllib.request\nURL = 'file:///no/such/input.txt'\n"
        "if not os.path.exists('input.txt'):\n    urllib.request.urlretrieve(URL, 'input.txt')",
        "tokens = list(open('input.txt', 'rb').read())\nBASE = 256",
        *(f"{cell}\n\nprint(count_pairs(tokens))" for cell in ALL),
    ),
    "follows_the_lecture": (
        COUNT.replace("count_pairs", "get_stats"),
        MERGE,
        "ids = list(b'aaabdaaabac')\nmerges = {}\nfor i in range(3):\n    stats = get_stats(ids)\n"
        "    pair = max(stats, key=stats.get)\n    ids = merge(ids, pair, 256 + i)\n"
        "    merges[pair] = 256 + i",
        "def decode(ids):\n    return bytes(ids).decode()\ndef encode(text):\n    return [*text]",
        "count_pairs = get_stats",
        *ALL[2:],
        "for merge in merges:\n    print(merge)",
        MERGE,
    ),
    "logging_to_a_file": (
        "import logging, os\nos.makedirs('logs', exist_ok=True)\n"
        "logging.basicConfig(filename='logs/bpe.log', level=logging.INFO)\n"
        "log = logging.getLogger(__name__)",
        *training("log.info('merged %s', pair)"),
        DEMO,
    ),
    "argparse_under_main": (
        *ALL,
        "import argparse\ndef main():\n    parser = argparse.ArgumentParser()\n"
        "    parser.add_argument('corpus')\n    print(parser.parse_args())\n"
        "if __name__ == '__main__':\n    main()",
    ),
    "settings_from_argparse": (
        "import argparse\nparser = argparse.ArgumentParser()\n"
        "parser.add_argument('--base', type=int, default=256)\nargs, _ = parser.parse_known_args()",
        *using("args.base"),
    ),
    "timing_decorator": (
        "import time, collections\nSPENT = collections.Counter()\ndef timed(f):\n"
        "    def wrapper(*a, **k):\n        start = time.perf_counter()\n"
        "        result = f(*a, **k)\n        SPENT[f.__name__] += time.perf_counter() - start\n"
        "        return result\n    return wrapper",
        *(f"@timed\n{cell}" for cell in ALL),
        DEMO + "\n%timeit -n1 -r1 encode(text, merges)\n%prun -q train(text, 260)",
    ),
    "own_unit_tests": (
        *ALL,
        DEMO + "\nassert decode(ids, merges) == text\nassert len(ids) == 1, 'to do'",
        "import unittest, doctest\nclass Tests(unittest.TestCase):\n    def test_merge(self):\n"
        "        self.assertEqual(merge([1, 2], (1, 2), 3), [3])\n"
        "unittest.main(argv=[''], exit=False)\ndoctest.testmod()",
    ),
    "widgets_and_plots": (
        "import ipywidgets as widgets\nimport matplotlib.pyplot as plt\n%matplotlib inline",
        *ALL,
        "@widgets.interact(size=(256, 300))\ndef show(size=260):\n"
        "    plt.plot(encode('abab', train('abab', size)))",
    ),
    "live_display": (
        "from IPython.display import clear_output, display, Markdown",
        *training("if new_id == 256: clear_output(wait=True); display(Markdown(f'`{pair}`'))"),
    ),
    "autoreload_own_module": (
        "%load_ext autoreload\n%autoreload 2",
        "%%writefile helpers.py\n" + COUNT,
        "%%writefile -a helpers.py\n\n" + MERGE,
        "import importlib, helpers\nimportlib.reload(helpers)\nfrom helpers import *",
        *ALL[2:],
    ),
    "module_written_twice": (
        "%%writefile helpers.py\ndef merge(ids, pair, new_id): return ids",
        "import helpers",
        "%%writefile helpers.py\n" + MERGE,
        "import importlib\nimportlib.reload(helpers)\nmerge = helpers.merge",
        COUNT,
        *ALL[2:],
    ),
    "own_package": (
        "import os, sys\nos.makedirs('src', exist_ok=True)\nsys.path.append('src')",
        "%%writefile src/base.py\n" + MERGE,
        "from base import merge",
        COUNT,
        *ALL[2:],
    ),
    "percent_run": ("%%writefile base.py\n" + COUNT + "\n" + MERGE, "%run base.py", *ALL[2:]),
    "dataclasses": (
        "from __future__ import annotations\nfrom dataclasses import dataclass, field\n"
        "from enum import IntEnum\nfrom typing import ClassVar, NamedTuple",
        "class Size(IntEnum):\n    BYTE = 8\nclass Rule(NamedTuple):\n    pair: Pair",
        "@dataclass(frozen=True, slots=True)\nclass Config:\n    bits: ClassVar[int] = Size.BYTE\n"
        "    rules: list[Rule] = field(default_factory=list)",
        *using("2 ** Config().bits"),
    ),
    "pickled_settings": (
        "import pickle\nclass Config:\n    base = 256",
        "with open('config.pkl', 'wb') as f:\n    pickle.dump(Config(), f)",
        "with open('config.pkl', 'rb') as f:\n    config = pickle.load(f)",
        *using("config.base"),
    ),
    "renamed_helpers": (
        COUNT.replace("count_pairs", "get_stats"),
        MERGE.replace("def merge", "def replace_pair"),
        "import functools\ncount_pairs = lambda ids: get_stats(ids)\n"
        "merge = functools.partial(replace_pair)",
        *ALL[2:],
        DEMO + "\ndel text, ids, merges",
    ),
    "colab_or_not": (
        "import sys\nIN_COLAB = 'google.colab' in str(get_ipython())\nif IN_COLAB:\n"
        "    !pip install regex\nVERBOSE = get_ipython().__class__.__name__ == 'Shell'",
        *training("if VERBOSE or IN_COLAB: print(pair)"),
    ),
    "timed_lines": ("%time BASE = 2 ** 8", "%time FIRST = BASE", *using("FIRST")),
    "timed_assignment": ("BASE = %time 2 ** 8", *using("BASE")),
    "environment": ("%env BASE=256\nimport os", *using("int(os.environ['BASE'])")),
    "stacked_magics": ("%%capture out\n%%time\n" + COUNT, "%%prun -q\n" + MERGE, *ALL[2:]),
    "pasted_from_a_terminal": (
        ">>> " + COUNT.replace("\n", "\n... "),
        indent(MERGE, "    "),
        *ALL[2:],
    ),
    "disabled_draft": (*ALL, "%%script false --no-raise-error\ndef merge(*a): return []"),
    "silenced_output": (
        "import sys, os, warnings\nwarnings.filterwarnings('ignore')\nsys.setrecursionlimit(10**5)",
        *training("sys.stdout.write('.'); sys.stdout.flush(); sys.stderr.isatty()"),
    ),
    "global_state": (
        "history = []\ndef reset():\n    global BASE\n    BASE = 256\nreset()",
        *using("BASE"),
        "best = None\nfor size in (258, 260):\n    history.append(train('abcabc', size))",
    ),
    "all_under_main": ("if __name__ == '__main__':\n" + indent("\n".join(ALL), "    "),),
    "compares_with_tiktoken": (
        *ALL,
        "import tiktoken\nenc = tiktoken.get_encoding('gpt2')\nprint(enc.encode('hi'))",
        "encode_theirs, decode_theirs = enc.encode, enc.decode",
    ),
    "question_loop": (*ALL, "while True:\n    text = input('Text: ')\n    print(encode(text, {}))"),
    "only_in_timeit": (COUNT, "%%timeit -n1 -r1\n" + MERGE, *ALL[2:]),
    "trial_in_timeit": (*ALL, "%%timeit -n1 -r1\ndef merge(ids): return ids"),
    "table_filled_by_a_helper": (
        "BYTES = []\ndef fill(table):\n    table.extend(range(256))\nfill(BYTES)",
        *using("len(BYTES)"),
    ),
    "progress_bar_by_hand": (
        "from tqdm.notebook import tqdm as progress",
        COUNT,
        MERGE,
        TRAIN.replace(
            "for new_id in range(256, vocab_size)",
            "for new_id in (bar := progress(range(256, vocab_size), leave=False))",
        ).replace(
            "ids = merge", "bar.set_description(str(pair)); progress.write('')\n        ids = merge"
        ),
        *ALL[3:],
    ),
}
# With a package that the grader lacks, `check` runs again just what it thinks the answers need.
BAR = """from tqdm import tqdm
_merge = merge
def merge(ids, *rest): return _merge([*tqdm(ids)], *rest)"""
BPE |= {
    f"{name}_with_a_bar": (*BPE[name], BAR)
    for name in [
        *("methods_added_cell_by_cell", "table_filled_by_a_helper", "trial_in_timeit"),
        *("timed_lines", "dataclasses", "timing_decorator", "pickled_settings"),
    ]
}
NO_CORPUS = "text = open('wiki.txt').read()"
COLAB_NOTE = "# Commented out IPython magic to ensure Python compatibility.\n"
EXPORTS = {
    "colab": [
        COLAB_NOTE + indent(f"%%writefile helpers.py\n{COUNT}\n\n{MERGE}", "# ", lambda _: True),
        "from helpers import *",
        COLAB_NOTE + "# %time BASE = 2 ** 8",
        *using("BASE")[2:],
    ],
    "nbconvert": [
        *ALL[:4],
        f"get_ipython().run_cell_magic('time', '', {NO_CORPUS + chr(10) + DECODE!r})",
    ],
    "jupytext": [f"# %%\n# %%time\n{cell}" for cell in ALL],
    "vs_code": [
        *(f"# %%\n%%time\n{cell}" for cell in ALL),
        "# %%\n%%timeit\ndef merge(ids): return ids",
        "# %%\n%%script false\ndef train(text): return {}",
    ],
}
GPT2_CELLS = solved("gpt2")
UNICODE_REGEX = r"""import re, sys, unicodedata
def char_class(kind):
    codes = [c for c in range(sys.maxunicode + 1) if unicodedata.category(chr(c))[0] == kind]
    found = set(codes)
    starts = [c for c in codes if c - 1 not in found]
    ends = [c for c in codes if c + 1 not in found]
    return "".join(f"{chr(a)}-{chr(b)}" for a, b in zip(starts, ends))
L, N, S = char_class("L"), char_class("N"), char_class("Z") + "\t-\r\x85"
PATTERN = re.compile(
    f"'s|'t|'re|'ve|'m|'ll|'d| ?[{L}]+| ?[{N}]+| ?[^{S}{L}{N}]+|[{S}]+(?![^{S}])|[{S}]+"
)
def pretokenize(text):
    return PATTERN.findall(text)"""
GPT2 = {
    "slow_demo_then_a_unicode_regex": (
        GPT2_CELLS[0],
        "for _ in range(10**7): to_symbols(bytes(1000))",
        UNICODE_REGEX,
        *GPT2_CELLS[2:],
    ),
    "regex_or_re": (
        "try:\n    import regex as re\nexcept ImportError:\n    import re",
        *(cell.replace("import re\n", "") for cell in GPT2_CELLS),
        r"print(re.findall(r'\p{L}+', 'a demo'))",
    ),
    "regex_for_a_demo": (
        *GPT2_CELLS,
        "!pip install regex\nimport regex as re\nprint(re.findall(r'\\p{L}+', 'a demo'))",
    ),
}
WORDS_CELLS = solved("words")
WORDS = {
    "paper_s_listing_first": (
        "import re, collections\nvocab = {'l o w </w>': 5}\ndef get_stats(vocab):\n"
        "    return collections.Counter(p for w in vocab for p in zip(w.split(), w.split()[1:]))",
        *WORDS_CELLS,
        "import pandas as pd\npd.DataFrame(learn({'low': 5}, 3))",
    ),
    "answers_on_one_line": (
        *WORDS_CELLS[:-1],
        "answer_unseen_word, answer_first_merge, answer_merge_order = 'CBD'",
    ),
}
STYLES = {"bpe": BPE, "gpt2": GPT2, "words": WORDS}


def grade(folder, assignment, files):
    write_files(folder / "class", files)
    command = "grade", assignment, folder / "class", "--out", folder / "out", "--no-sandbox"
    assert run_grader(*command).returncode == 0
    results = results_in(folder / "out")
    assert len(results) == len(files)
    return {
        name: (result["notes"], failures(result)[:1])
        for name, result in results.items()
        if result["score"] != result["max_score"] or result["concerns"]
    }


@pytest.mark.parametrize("assignment", STYLES)
def test_every_style_gets_full_marks(tmp_path, assignment):
    files = {f"{name}.ipynb": notebook(*cells) for name, cells in STYLES[assignment].items()}
    assert grade(tmp_path, assignment, files) == {}


def test_every_export_gets_full_marks(tmp_path):
    files = {f"{name}.py": "\n\n".join(cells).encode() for name, cells in EXPORTS.items()}
    assert grade(tmp_path, "bpe", files) == {}


@pytest.mark.parametrize("assignment", STYLES)
def test_check_passes_every_style_without_a_warning(assignment):
    said = checked_by_a_student(assignment, STYLES[assignment], patience=3)
    complaint = re.compile("[✗○]|Warning|Skipped")
    assert {name: text for name, text in said.items() if complaint.search(text)} == {}
    assert all("the visible tests pass" in text for text in said.values())


def test_check_warns_of_what_only_the_student_s_session_has():
    notebooks = {
        "output": ("2 ** 8", "BASE = _", *using("BASE")),
        "file": ("BASE = open('/dev/null').read() or 256", *using("BASE")),
    }
    said = checked_by_a_student("bpe", notebooks)
    assert "keeps no cell's output" in said["output"]
    assert "only the files that you hand in" in said["file"]
