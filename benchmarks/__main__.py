"""Every figure of docs/performance.md, in one run: .venv/bin/python -m benchmarks

Arguments go to `benchmarks.desk`, as in `--keep FOLDER`.
"""

import subprocess
import sys

_BY_MEANING = ("sizes", "--by-meaning", "--only", "search.* articles|publishing")

for name, *arguments in [["chat_turn"], ["chat_load"], ["desk", *sys.argv[1:]], ["desk_team"], ["sizes"], _BY_MEANING]:
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
