#!/usr/bin/env python3
"""Set up .venv beside this file if need be, then run Stratalife or its tests in it.

    python3 bootstrap.py render -o stratasphere.png    any verb of the stratalife command
    python3 bootstrap.py test                          the tests, in parallel; further arguments go to pytest
    python3 bootstrap.py benchmarks                    the table in docs/speed.md
    python3 bootstrap.py gallery                       the pictures in docs/gallery.md
    python3 bootstrap.py screenshots BLENDER           the pictures in docs/tutorial.md
    python3 bootstrap.py settings                      docs/settings.md

This file keeps to old syntax, so that an old Python gets as far as saying what to install.
"""

import hashlib
import os
import subprocess
import sys

ROOT = os.path.dirname(os.path.abspath(__file__))
PYTHONS = [(3, 11), (3, 13)]
# Blender's module links against these even when it opens no window.
LIBRARIES = "libx11-6 libxext6 libxfixes3 libxi6 libxrender1 libxxf86vm1 libxkbcommon0 libsm6 libgl1"
# Each process holds a Blender, of about 1 GB.
PARALLEL = ["--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]


def say(message):
    sys.stderr.write("stratalife: " + message + "\n")


def stop(message):
    say(message)
    sys.exit(2)


def environment():
    """The Python of an environment that has Stratalife and its test tools."""
    folder = os.path.join(ROOT, ".venv", "{}.{}".format(*sys.version_info))
    python = os.path.join(folder, "Scripts" if os.name == "nt" else "bin", "python")
    with open(os.path.join(ROOT, "pyproject.toml"), "rb") as file:
        ready = os.path.join(folder, "ready-" + hashlib.sha256(file.read() + ROOT.encode()).hexdigest()[:12])
    if not os.path.exists(ready):
        say("setting up " + folder + ". Blender takes about 1 GB, once.")
        if subprocess.call([sys.executable, "-m", "venv", folder], stdout=sys.stderr):
            stop("cannot make a virtual environment. On Debian or Ubuntu, install python3-venv.")
        install(python, ["-e", ROOT + "[test]"])
        say("checking that Blender starts")
        if check_libraries(python):
            open(ready, "w").close()
    return python


def install(python, requirements):
    """Run pip, and pass on the lines that say what it is busy with."""
    pip = subprocess.Popen([python, "-u", "-m", "pip", "install"] + requirements, stdout=subprocess.PIPE, text=True)
    for line in map(str.strip, pip.stdout):
        if line.startswith("Installing collected"):
            say("unpacking Blender and the other packages, which takes about a minute")
        elif line.startswith("Downloading") and line.endswith("MB)"):
            say("downloading " + line.split(" ", 1)[1].rpartition("/")[2])
        elif line.startswith("Collecting bpy"):
            say("fetching Blender's module")
    if pip.wait():
        stop("pip could not install Blender's module; its reason is above.")


def check_libraries(python):
    """Whether Blender's module loads, after installing the system libraries it lacks where we may."""
    probe = [python, "-c", "import bpy"]
    if b"cannot open shared object" not in subprocess.run(probe, capture_output=True).stderr:
        return True
    command = "apt-get update -qq && apt-get install -y -qq --no-install-recommends " + LIBRARIES
    if os.geteuid() == 0 and os.path.exists("/usr/bin/apt-get"):
        say("installing the system libraries that Blender needs: " + LIBRARIES)
        subprocess.call(command, shell=True, stdout=sys.stderr)
        return subprocess.call(probe) == 0
    say("Blender needs system libraries that are missing. On Debian or Ubuntu: sudo apt-get install " + LIBRARIES)
    return False


def main(arguments):
    if sys.version_info[:2] not in PYTHONS:
        stop(
            "Blender's Python module exists for Python 3.11 and 3.13, and this is {}.{}. ".format(*sys.version_info)
            + "Install one of those, then run this again with it, as in: python3.11 bootstrap.py"
        )
    if arguments[:1] == ["test"]:
        return subprocess.call([environment(), "-m", "pytest"] + PARALLEL + arguments[1:], cwd=ROOT)
    if arguments[:1] in (["gallery"], ["screenshots"], ["settings"]):
        script = os.path.join(ROOT, "docs", "make_" + arguments[0] + ".py")
        return subprocess.call([environment(), script] + arguments[1:])
    if arguments[:1] == ["benchmarks"]:
        return subprocess.call([environment(), "-m", "benchmarks"] + arguments[1:], cwd=ROOT)
    return subprocess.call([environment(), "-m", "stratalife"] + arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
