#!/usr/bin/env bash
# Runs the tests in real DSH, which needs a newer Node than Reins does. Where that is missing, conda-forge has it.
set -euo pipefail
cd "$(dirname "$0")/../.."

can_run_dsh() {
  command -v pnpm >/dev/null &&
    node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 1000 + minor >= 22019 ? 0 : 1)'
}

PATH=$PWD/.cache/node/bin:$PATH
if ! can_run_dsh && command -v micromamba >/dev/null; then
  micromamba create -y -q -p "$PWD/.cache/node" -c conda-forge 'nodejs>=22.19' pnpm
  hash -r
fi
exec npm exec -- vitest run --config test/dsh/vitest.config.ts "$@"
