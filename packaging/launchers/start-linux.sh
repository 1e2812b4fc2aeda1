#!/bin/sh
# Sets Annotation Review up the first time, and opens it.
bootstrap="$(dirname "$0")/../bootstrap.py"
if python="$(command -v python3 || command -v python3.14)"; then
    "$python" "$bootstrap" "$@" && exit
else
    echo "Annotation Review needs Python 3.14: https://www.python.org/downloads/" >&2
fi
# A terminal that was opened by a double click would close over the message.
if [ -t 0 ]; then
    printf 'Press Enter to close. '
    read -r _
fi
exit 1
