"""Do the wheel, the sdist and a git URL each work in a clean environment, outside the checkout?

    make check-installs

The environment has the declared dependencies and no extras. The git URL installs the last commit.
"""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[1]
# Commands that need an extra, and what each must tell the user to install.
NEED_EXTRAS = {
    "alkit export demo/orders.alkit --out x.parquet": "[parquet]",
    "alkit export demo/orders.alkit --model x --format onnx": "[onnx]",
    "alkit encode demo/orders.alkit --scheduler tcp://127.0.0.1:1": "[dask]",
}


def require(holds, problem):
    if not holds:
        sys.exit(f"Failed: {problem}")


def check_page(alkit, folder):
    """The page, and every file that it names, are served."""
    line = [alkit, "demo", "--serve", "--model", "tfidf", "--out", "demo", "--port", "0"]
    fetch = build_opener(ProxyHandler({})).open
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next((each.split()[-1] for each in server.stdout if "http://" in each), None)
            require(address, "the server did not start")
            files = re.findall(r'(?:src|href)="([^"#]+)"', fetch(address).read().decode())
            require(files, "the page names no script")
            for name in files:
                require(fetch(urljoin(address, name)).read(), f"{name} is empty")
        finally:
            server.terminate()


def check_install(programs, source):
    pip = [programs / "python", "-m", "pip", "--quiet"]
    subprocess.run([*pip, "install", "--constraint", ROOT / "constraints.txt", source], check=True)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([programs / "alkit", "demo"], cwd=folder, check=True)
        require(Path(folder, "alkit-demo", "report.html").is_file(), "the demo wrote no report")
        check_page(programs / "alkit", folder)
        for line, extra in NEED_EXTRAS.items():
            program, *arguments = line.split()
            ran = subprocess.run(
                [programs / program, *arguments], cwd=folder, capture_output=True, text=True
            )
            require(ran.returncode and extra in ran.stderr, f"{line} said: {ran.stderr}")
    subprocess.run([*pip, "uninstall", "--yes", "alkit"], check=True)
    print(f"Works: {source}")


def main():
    [wheel], [sdist] = ROOT.glob("dist/*.whl"), ROOT.glob("dist/*.tar.gz")
    with tempfile.TemporaryDirectory() as environment:
        venv.create(environment, with_pip=True)
        for source in (wheel, sdist, f"git+{ROOT.as_uri()}"):
            check_install(Path(environment, "bin"), source)


if __name__ == "__main__":
    main()
