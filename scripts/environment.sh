# Shared by ./run, ./test and ./lint, which source it from the root of the checkout.
set -eu

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return
        fi
    done
    echo "MDPboard needs Python 3.11 or later: https://www.python.org/downloads/" >&2
    exit 1
}

# Put .venv first on PATH, with the given requirements file installed in it.
use_environment() {
    if [ ! -x .venv/bin/pip ] || [ ! -x .venv/bin/python ]; then
        find_python
        "$python" -m venv --clear .venv
    fi
    export PATH="$PWD/.venv/bin:$PATH"
    if ! cmp -s "$1" ".venv/$1"; then
        echo "Installing the Python packages into .venv ..." >&2
        python -m pip install --quiet --disable-pip-version-check -r "$1" >&2
        cp "$1" ".venv/$1"
    fi
}
