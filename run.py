"""Sets Groundplan up in an environment of its own, and runs it.

python3 run.py          open the window; any other arguments go to `groundplan`
python3 run.py test     run the tests on every core; --slow adds the long ones, and other arguments go to pytest
python3 run.py lint     run ruff, mypy and import-linter
python3 run.py bench    measure speed and memory
python3 run.py compile  build the compiled modules now, and show why if that fails
python3 run.py build    make this system's installers in dist/
"""

import sys

try:
    import importlib.util
    import os
    import subprocess
    from contextlib import suppress
    from pathlib import Path
except KeyboardInterrupt:
    sys.exit(130)

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = ENVIRONMENT / "groundplan-requirements.txt"
COMPILED = ENVIRONMENT / "groundplan-compiled.txt"
COMPILE = ["-m", "resources.installers.compiling"]

# Each task: the extra dependencies that it needs, and what Python runs for it.
TASKS = {
    "test": ("test", [["-m", "pytest", "--numprocesses=auto", "--dist=worksteal"]]),
    "lint": (
        "lint",
        [
            ["-m", "ruff", "check", "."],
            ["-m", "ruff", "format", "--check", "."],
            ["-m", "mypy"],
            ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"],
        ],
    ),
    "bench": ("test", [["-m", "tests.benchmarks"]]),
    "compile": ("compile", [COMPILE]),
    "build": ("build", [["-m", "resources.installers.build"]]),
}


def say(message: str) -> None:
    """With standard error closed, the message must neither join the results nor stop the work."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(message, file=sys.stderr, flush=True)


def offer_install(command: "list[str]", need: str) -> bool:
    """Asks first, unless this is root with nobody there to ask. Returns whether the packages are now installed."""
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    say(f"Groundplan needs {need}. This command installs them:\n    {' '.join(sudo + command)}")
    if sys.stdin is not None and sys.stdin.isatty():
        say("Run it now? [Y/n]")
        if sys.stdin.readline().lower().replace("\n", "y")[:1] != "y":
            return False
    elif sudo:
        return False
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    try:
        if command[0] == "apt-get":
            subprocess.call([*sudo, "apt-get", "update"], stdout=sys.stderr)
        return subprocess.call(sudo + command, stdout=sys.stderr, env=quiet) == 0
    except OSError as error:
        say(f"The command could not run: {error}")
        return False


def requirements(extra: str) -> "set[str]":
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return {*project["dependencies"], *project["optional-dependencies"].get(extra, [])}


def pip_install(wanted: "set[str]") -> "list[str]":
    return [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *sorted(wanted)]


def prepare_environment(extra: str) -> bool:
    """The list of what is installed is written last, so that an interrupted set-up is simply done again."""
    is_usable = PYTHON.exists() and INSTALLED.exists()
    installed = set(INSTALLED.read_text(encoding="utf-8").splitlines()) if is_usable else set()
    wanted = requirements(extra)
    if wanted <= installed:
        return True
    say("Setting Groundplan up. This takes a minute, and happens only once.")
    if not is_usable:
        # Debian and Ubuntu ship this part of Python separately.
        package = f"python3.{sys.version_info.minor}-venv"
        has_venv = importlib.util.find_spec("ensurepip") is not None
        if not has_venv and not offer_install(["apt-get", "install", "-y", package], "Python's venv tools"):
            return False
        if subprocess.call([sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)], stdout=sys.stderr):
            say(f"The environment could not be made. Check that you may write to {ROOT}.")
            return False
    if subprocess.call(pip_install(wanted), stdout=sys.stderr):
        say("The libraries could not be installed. Check the internet connection, and run this again.")
        return False
    INSTALLED.write_text("\n".join(sorted(installed | wanted)), encoding="utf-8")
    return True


def prepare_compiled() -> None:
    """Tries once for each state of the sources and binaries. Groundplan works without them, so it may fail."""
    from resources.installers.compiling import binaries_of, has_compiler, modules

    def state() -> str:
        return repr({name: [binary.name for binary in binaries_of(source)] for name, source in modules().items()})

    with suppress(OSError):
        if (COMPILED.exists() and COMPILED.read_text(encoding="utf-8") == state()) or not has_compiler():
            return
        # Where the attempt could not be noted, it would be made at every start.
        COMPILED.write_text("", encoding="utf-8")
        say("Compiling the parts that make maps and deals. This takes a minute or two.")
        steps = (pip_install(requirements("compile")), [str(PYTHON), *COMPILE])
        if any(subprocess.run(step, cwd=ROOT, capture_output=True).returncode for step in steps):
            say("That failed, so maps and deals will be slower. To try again and see why, run: python3 run.py compile")
        COMPILED.write_text(state(), encoding="utf-8")


def prepare_system(arguments: "list[str]") -> bool:
    from app.qt_libraries import install_command

    is_plain_command = (
        bool(arguments) and arguments[0] not in ("test", "bench", "build") and "." not in "".join(arguments)
    )
    command = [] if is_plain_command else install_command(for_window=True)
    # A command may well work without them, and says so itself if it does not.
    return not command or offer_install(command, "some system libraries to draw") or bool(arguments)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python meets first
        say("Groundplan needs Python 3.11 or later. Get it from python.org, and run this again with that.")
        return 2
    task = arguments[0] if arguments and arguments[0] in TASKS else ""
    extra, runs = TASKS.get(task, ("", [["-P", "-m", "app"]]))
    if not prepare_environment(extra) or not prepare_system(arguments):
        return 2
    if task not in ("lint", "compile"):
        prepare_compiled()
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    commands = [[str(PYTHON), *run, *arguments[bool(task) :]] for run in runs]
    if not task and os.name != "nt":
        os.execve(PYTHON, commands[0], environment)
    return max(abs(subprocess.call(command, env=environment, cwd=ROOT if task else None)) for command in commands)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
