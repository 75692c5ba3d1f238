#!/usr/bin/env bash
# The agent's own browser, with a DevTools pipe that runs behind its extension, as it can on a busy machine.
delay='process.stdin.on("data", (chunk) => setTimeout(() => process.stdout.write(chunk), 300))'
exec "$(dirname "$0")/offline-browser.sh" "$@" 4> >(node -e "$delay" >&4)
