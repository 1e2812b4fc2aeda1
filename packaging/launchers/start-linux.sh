#!/bin/sh
# Sets Annotation Review up the first time, and opens it.
bootstrap="$(dirname "$0")/../bootstrap.py"
for python in python3 python3.14 python3.13 python3.12 python3.11 ""; do
    if [ -z "$python" ]; then
        echo "Annotation Review needs Python 3.11 or later: https://www.python.org/downloads/" >&2
    elif "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        "$python" "$bootstrap" "$@" && exit
        break
    fi
done
# A terminal that was opened by a double click would close over the message.
if [ -t 0 ]; then
    printf 'Press Enter to close. '
    read -r _
fi
exit 1
