#!/bin/sh
# Finder runs only scripts that end in .command.
exec sh "$(dirname "$0")/start-linux.sh" "$@"
