"""Runs Outflank from a checkout, after setting up whatever it needs.

    python3 packaging/run.py                 start the app
    python3 packaging/run.py test [ARGS]     run the tests; ARGS go to pytest
    python3 packaging/run.py oldest [ARGS]   the same, with the oldest packages that pyproject.toml allows
    python3 packaging/run.py check           run ruff, mypy and import-linter
    python3 packaging/run.py compile         compile the engine, which makes the lab quicker
    python3 packaging/run.py wheel           build the wheel, and try it away from the checkout
    python3 packaging/run.py bundle          build the stand-alone app, and try it
    python3 packaging/run.py bench           run the benchmark
    python3 packaging/run.py strength        measure the skilled bot against the plain one
    python3 packaging/run.py dangers         measure whether generated jobs have their danger
    python3 packaging/run.py weapons         measure what stopping early saves the lab
    python3 packaging/run.py screenshots     remake the pictures in docs/
    python3 packaging/run.py ARGS            run `outflank ARGS`: a command, or a file to open

On Windows, write `py packaging\\run.py`.

Keep the syntax to what Python 3.6 can parse, so that an old Python reaches the version message.
"""

import contextlib
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import IO

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Outflank needs Python 3.11 or newer, and {sys.executable} is {sys.version.split()[0]}.")

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
VENV = ROOT / ".venv"
LAUNCHER = "py packaging\\run.py" if os.name == "nt" else "python3 packaging/run.py"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
SUFFIX = ".exe" if os.name == "nt" else ""
PYTHON = SCRIPTS / f"python{SUFFIX}"
OUTFLANK = SCRIPTS / f"outflank{SUFFIX}"

# Three lines: the checkout's path, the digest of what was installed, and its extras.
STAMP = VENV / "outflank-installed"
# Present while pip is at work. A killed pip leaves packages that look whole and are not.
UNFINISHED = VENV / "outflank-unfinished"
# The same for the packages that compile the engine, which are installed while the app runs.
TOOLS_UNFINISHED = VENV / "outflank-compile-unfinished"
# The output of the last build in the background, which keeps this file locked while it runs.
BUILD_LOG = VENV / "outflank-compile.log"
# Names the last build that failed, so that it is not tried again at every start.
BUILD_FAILED = VENV / "outflank-compile-failed"
# Holds a copy of the source, laid out as it is imported, for mypy.
TYPECHECK = VENV / "outflank-typecheck"
NO_COMPILER = 3  # the exit status of `compile` on a system that has none

PIP_INSTALL = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", str(CONSTRAINTS)]

# Debian and Ubuntu ship this part of Python separately.
VENV_PACKAGE = f"python3.{sys.version_info.minor}-venv"
VENV_MODULE = ("Python's venv module", VENV_PACKAGE, "python3", "python")
X_PROGRAMS = (
    ("Xvfb", "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    ("xauth", "xauth", "xorg-x11-xauth", "xorg-xauth"),
)

TYPED_SCRIPTS = (
    "packaging/run.py",
    "packaging/release.py",
    "packaging/compile_engine.py",
    "packaging/oldest.py",
    "packaging/bundle/installer.py",
    "setup.py",
)
# Each is the folder to run in, and a command.
CHECKS = (
    (ROOT, "ruff", "check", "."),
    (ROOT, "ruff", "format", "--check", "."),
    (TYPECHECK / "outflank", "mypy", "--config-file", str(ROOT / "pyproject.toml")),
    (ROOT, "mypy", "--strict", *TYPED_SCRIPTS),
    (ROOT, "lint-imports"),
)

WITHOUT_QT = ("generate", "import", "odds", "play", "rules", "simulate", "studies", "threats")
LAB_COMMANDS = ("generate", "simulate", "studies")

TOOLS = {
    "test": ["-m", "pytest"],
    "bench": ["-m", "benchmarks.speed"],
    "strength": ["-m", "benchmarks.strength"],
    "dangers": ["-m", "benchmarks.dangers"],
    "weapons": ["-m", "benchmarks.weapons"],
    "screenshots": ["packaging/screenshots.py"],
}


def main(arguments: list[str]) -> int:
    command, rest = (arguments[0] if arguments else ""), arguments[1:]
    if command == "check":
        prepare_environment(dev=True)
        return check()
    if command == "compile":
        return compile_engine()
    if command in ("wheel", "bundle"):
        prepare_offscreen(with_xvfb=False)
        if command == "bundle":
            prepare_bundling()
        require_venv()
        return hand_over([sys.executable, str(ROOT / "packaging" / "release.py"), command])
    if command == "oldest":
        prepare_offscreen(with_xvfb=True)
        require_venv()
        return hand_over([sys.executable, str(ROOT / "packaging" / "oldest.py"), *rest])
    if command in TOOLS:
        prepare_offscreen(with_xvfb=command == "test")
        prepare_environment(dev=True)
        if command in ("bench", "dangers", "strength", "weapons"):
            compile_engine()
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), *os.get_exec_path()])
        os.environ["PYTHONPATH"] = str(ROOT / "tests")
        os.chdir(ROOT)
        return hand_over([str(PYTHON), *TOOLS[command], *rest])
    wants_help = command.startswith("-") or "--help" in rest
    opens_window = command not in (*WITHOUT_QT, "print") and not wants_help
    if opens_window:
        prepare_window()
    elif command == "print" and not wants_help:
        prepare_offscreen(with_xvfb=False)
    prepare_environment(dev=False)
    if opens_window or (command in LAB_COMMANDS and not wants_help):
        with contextlib.suppress(OSError):  # the app works without it
            compile_in_background()
    return hand_over([str(OUTFLANK), *arguments])


def check() -> int:
    """Runs every check even after one fails, so that one run shows all there is to fix."""
    copy_for_mypy()
    os.environ["MYPYPATH"] = str(TYPECHECK)
    failed = []
    for folder, tool, *options in CHECKS:
        line = " ".join([tool, *options])
        say(line)
        if subprocess.call([str(SCRIPTS / tool), *options], cwd=folder):
            failed.append(line)
    if failed:
        say(f"Failed: {'; '.join(failed)}")
    return 1 if failed else 0


def copy_for_mypy() -> None:
    """Copies the packages under `outflank/`. The links in packaging/typecheck are plain files in a Windows clone."""
    for package in ("core", "gui", "resources"):
        copy = TYPECHECK / "outflank" / package
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(ROOT / package, copy, ignore=shutil.ignore_patterns("_compiled", "__pycache__"))


def hand_over(command: list[str]) -> int:
    """Hands the process over, so that signals and the exit status are the command's own."""
    if os.name != "nt":  # on Windows, exec returns to the shell at once
        os.execv(command[0], command)
    return subprocess.call(command)


def compile_engine() -> int:
    """Compiles the engine unless that has been done, and returns the exit status."""
    engine = load_engine()
    if not engine.wanted():
        say("The engine is not compiled, because OUTFLANK_COMPILE is set to no.")
        return 0
    if engine.is_built():
        say("The engine is already compiled.")
        return 0
    if not engine.can_be_built():
        say(f"The engine cannot be compiled, so the lab will be slower: {compiler_advice()}")
        return NO_COMPILER
    prepare_environment(dev=False)
    if install_build_tools():
        say("pip could not install the packages that compile the engine; its reason is above.")
        return 1
    say("Compiling the engine. This takes a few minutes.")
    build = build_name()
    status = run_step([str(PYTHON), str(ROOT / "packaging" / "compile_engine.py")])
    if status > 0:  # a build that was killed may be tried again
        BUILD_FAILED.write_text(build)
    say("The engine could not be compiled, so the lab will be slower." if status else "The engine is compiled.")
    return 1 if status else 0


def compile_in_background() -> None:
    """Starts `compile` at low priority, if there is a build to make. It carries on after the app is closed."""
    engine = load_engine()
    if not engine.wanted() or engine.is_built() or not engine.can_be_built():
        return
    if BUILD_FAILED.exists() and BUILD_FAILED.read_text() == build_name():
        return
    with BUILD_LOG.open("ab") as log:
        # The build inherits the open log, and with it the lock. On Windows it does not, and a second build only waits.
        if not lock(log):
            return
        log.truncate(0)
        command = [sys.executable, str(Path(__file__).resolve()), "compile"]
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.IDLE_PRIORITY_CLASS
            subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, creationflags=flags)
        else:
            # Its own group keeps Ctrl+C from it. Its own session would make Linux ignore the low priority.
            subprocess.Popen(
                ["nice", "-n", "19", *command], stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0
            )
    say(f"Compiling the engine in the background, which will make the lab quicker. Its log is {BUILD_LOG}")


def build_name() -> str:
    """The name of the build that today's source would give."""
    return str(load_engine().folder().name)


def compiler_advice() -> str:
    """How to get a C compiler on this system."""
    if sys.platform == "win32":
        return "install Microsoft's C++ Build Tools, then try again."
    if sys.platform == "darwin":
        return "this system lacks a C compiler. Run this, then try again:\n    xcode-select --install"
    display = load_display()
    packages = (f"gcc libc6-dev python3.{sys.version_info.minor}-dev", "gcc python3-devel", "gcc")
    return str(display.advice([display.Need("a C compiler or Python's headers", *packages)]))


def install_build_tools() -> int:
    """Installs the packages of the `compile` extra. Outflank itself is left alone, since it may be running."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    with install_lock():
        repair = ["--force-reinstall"] if TOOLS_UNFINISHED.exists() else []
        TOOLS_UNFINISHED.touch()
        status = run_step([*PIP_INSTALL, *repair, *project["optional-dependencies"]["compile"]])
        if status == 0 or (status > 0 and not repair):
            TOOLS_UNFINISHED.unlink()
    return status


def prepare_offscreen(*, with_xvfb: bool) -> None:
    """Installs what Qt needs to draw without a window, or stops with the line that does."""
    display = load_display()
    required, optional = display.missing(display.OFFSCREEN), []
    if with_xvfb:
        optional = display.missing(display.X11)
        optional += [display.Need(*program) for program in X_PROGRAMS if not shutil.which(program[0])]
    # What the tests can do without is not worth a question at every run.
    if (required or (optional and is_root())) and apt_install([need.apt for need in required + optional]):
        return
    if required and not (optional and is_root() and apt_install([need.apt for need in required])):
        # One line for everything, so that nobody is sent back a second time.
        if not has_venv():
            required.append(display.Need(*VENV_MODULE))
        sys.exit(f"Outflank cannot be set up: {display.advice(required)}")
    if optional and sys.platform == "linux":
        say(f"The tests that need a real window will be skipped: {display.advice(optional)}")


def prepare_window() -> None:
    """Installs what Qt needs to open a window. If that is not done, the app prints the line to run."""
    display = load_display()
    lacking = display.missing(display.window_needs())
    if lacking and display.window_problem():
        apt_install([need.apt for need in lacking])


def prepare_bundling() -> None:
    """Installs what PyInstaller needs: objdump, Python as a library, and the X libraries that it is to bundle."""
    if sys.platform != "linux":
        return
    display, minor = load_display(), sys.version_info.minor
    lacking = display.missing(display.X11)
    if not shutil.which("objdump"):
        lacking.append(display.Need("objdump", "binutils", "binutils", "binutils"))
    if sys.base_prefix == "/usr":
        lacking += display.missing(
            [display.Need(f"libpython3.{minor}.so.1.0", f"libpython3.{minor}", "python3-libs", "python")]
        )
    if lacking and not apt_install([need.apt for need in lacking]):
        sys.exit(f"The app cannot be built: {display.advice(lacking)}")


def load_display() -> ModuleType:
    """Loads the app's list of what Qt needs."""
    return load(ROOT / "gui" / "base" / "display.py")


def load_engine() -> ModuleType:
    """Loads the module that knows whether the engine is compiled, and whether it can be."""
    return load(ROOT / "core" / "compiled.py")


def load(file: Path) -> ModuleType:
    """Imports one of the app's modules by its path, before the app is installed."""
    spec = importlib.util.spec_from_file_location(file.stem, file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def apt_install(packages: Sequence[str]) -> bool:
    """Installs Debian packages and says whether it did. It asks before it uses sudo."""
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return False
    sudo = [] if is_root() else ["sudo"]
    question = f"Outflank needs these system packages: {' '.join(packages)}\nInstall them with sudo apt-get?"
    if sudo and not (shutil.which("sudo") and user_agrees(question)):
        return False
    say(f"Installing system packages: {' '.join(packages)}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
    # One unreachable source fails the update, though the others may hold all that is needed.
    run_step([*apt, "update"])
    return run_step([*apt, "install", "-y", "--no-install-recommends", *packages]) == 0


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def user_agrees(question: str) -> bool:
    """Asks a question at the terminal. With no terminal, the answer is no."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def prepare_environment(*, dev: bool) -> None:
    """Installs Outflank in `.venv` unless it is up to date there. `dev` adds the tools for tests and checks."""
    if is_installed(dev=dev):
        return
    with install_lock():
        if not is_installed(dev=dev):
            install(dev=dev)


def is_installed(*, dev: bool) -> bool:
    stamp = read_stamp()
    current = stamp == stamp_for(dev=True) or stamp == stamp_for(dev=dev)
    return current and PYTHON.exists() and OUTFLANK.exists() and not UNFINISHED.exists()


def read_stamp() -> list[bytes]:
    return STAMP.read_bytes().splitlines() if STAMP.exists() else []


def stamp_for(*, dev: bool) -> list[bytes]:
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes())
    return [bytes(ROOT), digest.hexdigest().encode(), b"dev" if dev else b"app"]


def install(*, dev: bool) -> None:
    stamp = stamp_for(dev=dev)
    # An environment's scripts hold its absolute path.
    moved = read_stamp()[:1] not in ([], stamp[:1])
    interrupted = UNFINISHED.exists() or TOOLS_UNFINISHED.exists()
    if moved or interrupted or not succeeds([str(PYTHON), "-m", "pip", "--version"]):
        create_environment()
    say("Installing Python packages. This is done only once.")
    UNFINISHED.touch()
    status = run_step([*PIP_INSTALL, "--editable", ".[dev]" if dev else "."])
    if status == 0:
        STAMP.write_bytes(b"\n".join(stamp))
    if status >= 0:
        UNFINISHED.unlink()
    if status:
        sys.exit("pip could not install Outflank's packages; its reason is above. Run the same command to try again.")
    if (engine := load_engine()).wanted() and not engine.can_be_built():
        say(f"With no C compiler, the lab will be slower. `{LAUNCHER} compile` says how to get one.")


def require_venv() -> None:
    if not has_venv() and not apt_install([VENV_PACKAGE]):
        display = load_display()
        sys.exit(f"Outflank cannot be set up: {display.advice([display.Need(*VENV_MODULE)])}")


def create_environment() -> None:
    require_venv()
    say(f"Creating {VENV}")
    if run_step([sys.executable, "-m", "venv", "--clear", str(VENV)]):
        sys.exit(f"Could not create {VENV}; the reason is above.")


def has_venv() -> bool:
    return succeeds([sys.executable, "-c", "import ensurepip, venv"])


@contextlib.contextmanager
def install_lock() -> Iterator[None]:
    """Makes a second launcher wait, where it would take an install in progress for one cut short."""
    with Path(__file__).open("rb") as file:
        while not lock(file):
            time.sleep(0.5)
        yield


def lock(file: IO[bytes]) -> bool:
    """Locks an open file until it is closed, and returns False if another holds it. filelock is not installed yet."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(1 << 30)  # past the end, since nobody else can read a locked byte
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            file.seek(0)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # some network file systems have no such locks
        return not isinstance(error, (BlockingIOError, PermissionError))
    return True


def run_step(command: Sequence[str]) -> int:
    """Runs a set-up command, leaving standard input and output to the app."""
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def succeeds(command: Sequence[str]) -> bool:
    """Runs a command in silence, and says whether it succeeded."""
    try:
        return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Outflank could not be set up: {error}")
