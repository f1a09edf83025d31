"""Runs Outflank from a checkout, after setting up whatever it needs.

    python3 packaging/run.py                 start the app
    python3 packaging/run.py test [ARGS]     run the tests; ARGS go to pytest
    python3 packaging/run.py check           run ruff, mypy and import-linter
    python3 packaging/run.py wheel           build the wheel, and try it away from the checkout
    python3 packaging/run.py bundle          build the stand-alone app, and try it
    python3 packaging/run.py bench           run the benchmark
    python3 packaging/run.py strength        measure the skilled bot against the plain one
    python3 packaging/run.py screenshots     remake the pictures in docs/
    python3 packaging/run.py ARGS            run `outflank ARGS`: a command, or a file to open

Keep the syntax to what Python 3.6 can parse, so that an old Python reaches the version message.
"""

import contextlib
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Outflank needs Python 3.11 or newer, and {sys.executable} is {sys.version.split()[0]}.")

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
SUFFIX = ".exe" if os.name == "nt" else ""
PYTHON = SCRIPTS / f"python{SUFFIX}"
OUTFLANK = SCRIPTS / f"outflank{SUFFIX}"

# Three lines: the checkout's path, the digest of what was installed, and its extras.
STAMP = VENV / "outflank-installed"
# Present while pip is at work. A killed pip leaves packages that look whole and are not.
UNFINISHED = VENV / "outflank-unfinished"

# Debian and Ubuntu ship this part of Python separately.
VENV_PACKAGE = f"python3.{sys.version_info.minor}-venv"
VENV_MODULE = ("Python's venv module", VENV_PACKAGE, "python3", "python")

CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("mypy", "--strict", "packaging/run.py", "packaging/release.py", "setup.py"),
    ("lint-imports",),
)

WITHOUT_QT = ("import", "odds", "play", "rules", "simulate", "studies")

TOOLS = {
    "test": ["-m", "pytest"],
    "bench": ["-m", "benchmarks.speed"],
    "strength": ["-m", "benchmarks.strength"],
    "screenshots": ["packaging/screenshots.py"],
}


def main(arguments: list[str]) -> int:
    command, rest = (arguments[0] if arguments else ""), arguments[1:]
    if command == "check":
        prepare_environment(dev=True)
        return check()
    if command in ("wheel", "bundle"):
        prepare_offscreen(with_xvfb=False)
        if command == "bundle":
            prepare_bundling()
        require_venv()
        return become([sys.executable, str(ROOT / "packaging" / "release.py"), command])
    if command in TOOLS:
        prepare_offscreen(with_xvfb=command == "test")
        prepare_environment(dev=True)
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), *os.get_exec_path()])
        os.environ["PYTHONPATH"] = str(ROOT / "tests")
        os.chdir(ROOT)
        return become([str(PYTHON), *TOOLS[command], *rest])
    if command not in WITHOUT_QT and not command.startswith("-") and "--help" not in rest:
        if command == "print":
            prepare_offscreen(with_xvfb=False)
        else:
            prepare_window()
    prepare_environment(dev=False)
    return become([str(OUTFLANK), *arguments])


def check() -> int:
    """Runs every check even after one fails, so that one run shows all there is to fix."""
    failed = []
    for tool, *options in CHECKS:
        line = " ".join([tool, *options])
        say(line)
        if subprocess.call([str(SCRIPTS / tool), *options], cwd=ROOT):
            failed.append(line)
    if failed:
        say(f"Failed: {'; '.join(failed)}")
    return 1 if failed else 0


def become(command: list[str]) -> int:
    """Hands the process over, so that signals and the exit status are the command's own."""
    if os.name != "nt":  # on Windows, exec returns to the shell at once
        os.execv(command[0], command)
    return subprocess.call(command)


def prepare_offscreen(*, with_xvfb: bool) -> None:
    display = load_display()
    required = display.missing(display.OFFSCREEN)
    packages = [need.apt for need in required]
    if with_xvfb:
        # The tests that want a real window are skipped without these.
        optional = [need.apt for need in display.missing(display.X11)]
        optional += [program.lower() for program in ("Xvfb", "xauth") if not shutil.which(program)]
        if optional and apt_install(packages + optional):
            return
    if required and not apt_install(packages):
        # One line for everything, so that nobody is sent back a second time.
        if not has_venv():
            required.append(display.Need(*VENV_MODULE))
        sys.exit(f"Outflank cannot be set up: {display.advice(required)}")


def prepare_window() -> None:
    display = load_display()
    lacking = display.missing(display.window_needs())
    # If this fails, the app prints the line to run, or says that there is no display in any case.
    if lacking:
        apt_install([need.apt for need in lacking])


def prepare_bundling() -> None:
    """PyInstaller needs objdump and Python as a library, and can bundle only the X libraries that it finds."""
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
    """The app's own list of what Qt needs."""
    return load(ROOT / "gui" / "base" / "display.py")


def load_engine() -> ModuleType:
    """The app's own word on whether the engine is to be compiled, and from what."""
    return load(ROOT / "core" / "compiled.py")


def load(file: Path) -> ModuleType:
    """One of the app's modules, before the app is installed."""
    spec = importlib.util.spec_from_file_location(file.stem, file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def apt_install(packages: Sequence[str]) -> bool:
    """Installs Debian packages if that takes no password, and says whether it did."""
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return False
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if sudo and not (shutil.which("sudo") and works([*sudo, "true"])):
        return False
    say(f"Installing system packages: {' '.join(packages)}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
    # One unreachable source fails the update, though the others may hold all that is needed.
    step([*apt, "update"])
    return step([*apt, "install", "-y", "--no-install-recommends", *packages]) == 0


def prepare_environment(*, dev: bool) -> None:
    if is_installed(dev=dev):
        return
    with only_installer():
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
    if (engine := load_engine()).wanted():
        for file in (*engine.sources(), *sorted(ROOT.glob("packaging/compiler/*.*"))):
            digest.update(file.read_bytes())
    return [bytes(ROOT), digest.hexdigest().encode(), b"dev" if dev else b"app"]


def install(*, dev: bool) -> None:
    stamp = stamp_for(dev=dev)
    # An environment's scripts hold its absolute path.
    moved = read_stamp()[:1] not in ([], stamp[:1])
    if moved or UNFINISHED.exists() or not works([str(PYTHON), "-m", "pip", "--version"]):
        create_environment()
    compiling = load_engine().wanted()
    if compiling:
        prepare_compiler()
    say(f"Installing Python packages{' and compiling the engine' * compiling}. This takes a few minutes, only once.")
    UNFINISHED.touch()
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    status = step([*pip, "--constraint", str(CONSTRAINTS), "--editable", ".[dev]" if dev else "."])
    if status == 0:
        STAMP.write_bytes(b"\n".join(stamp))
    if status >= 0:
        UNFINISHED.unlink()
    if status:
        sys.exit("pip could not install Outflank's packages; its reason is above. Run the same command to try again.")
    if compiling and not load_engine().library():
        say("The engine could not be compiled, so the lab will be slower. See docs/installing.md.")


def prepare_compiler() -> None:
    """Outflank works without one, so nothing stops if it cannot be had."""
    if not (shutil.which("gcc") or shutil.which("cc")):
        apt_install(["gcc", "libc6-dev"])
    if sys.base_prefix == "/usr" and not Path(sysconfig.get_path("include"), "Python.h").exists():
        apt_install([f"python3.{sys.version_info.minor}-dev"])


def require_venv() -> None:
    if not has_venv() and not apt_install([VENV_PACKAGE]):
        display = load_display()
        sys.exit(f"Outflank cannot be set up: {display.advice([display.Need(*VENV_MODULE)])}")


def create_environment() -> None:
    require_venv()
    say(f"Creating {VENV}")
    if step([sys.executable, "-m", "venv", "--clear", str(VENV)]):
        sys.exit(f"Could not create {VENV}; the reason is above.")


def has_venv() -> bool:
    return works([sys.executable, "-c", "import ensurepip, venv"])


@contextlib.contextmanager
def only_installer() -> Iterator[None]:
    """Makes a second launcher wait, where it would take an install in progress for one cut short."""
    with Path(__file__).open("rb") as lock:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):  # some network file systems have no such locks
                fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def step(command: Sequence[str]) -> int:
    """Runs a set-up command, leaving standard input and output to the app."""
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def works(command: Sequence[str]) -> bool:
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
