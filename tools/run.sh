#!/usr/bin/env bash
# ./dev run: builds diecast, starts a server, and opens a window at the last room or a new one.
# With an invite it opens only the window. Other arguments go to the window.
set -euo pipefail
cd "$(dirname "$0")/.."

first_roll='d4+d6+d8+d10+d12+d20'

# DIECAST_BUILD names programs that are built already.
build=${DIECAST_BUILD:-build/release}
if [[ -z ${DIECAST_BUILD:-} ]]; then
    tools/install.sh build
    echo "Building…"
    tools/build.sh release
fi
PATH=$(realpath "$build/server"):$PATH # where the window finds verify
window=$build/client/view/diecast
cli=$build/client/cli/diecast-cli

if (($#)) && [[ $1 != -* ]]; then
    exec "$window" "$@"
fi

children=()
stop() {
    ((${#children[@]} == 0)) || kill "${children[@]}" 2>/dev/null || true
    wait
}
trap stop EXIT
trap exit INT TERM

url=http://${DIECAST_LISTEN:-127.0.0.1:4620}
server=
if curl --silent --noproxy '*' --max-time 2 "$url/v1/info" | grep -q public_key; then
    echo "Using the server that is already running at $url"
else
    exec {announcement}< <(exec "$build/server/diecast-server")
    server=$!
    children+=("$server")
    read -r -u "$announcement" line # if there is none, the server has said why
    echo "$line"
    url=${line##* }
fi

shown=false
if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    "$window" --server "$url" --resume --first-roll "$first_roll" "$@" &
    children+=($!)
    status=0
    wait $! || status=$?
    unset 'children[-1]'
    ((status != 2)) || exit 2
    ((status != 0)) || shown=true
fi
if ! $shown; then
    echo "There is no window to roll in, so here is a roll in the terminal."
    "$cli" --server "$url" create </dev/null
    "$cli" roll --room last "$first_roll" </dev/null
fi

if [[ -n $server ]]; then
    echo "The server at $url keeps running for the other players. Ctrl-C stops it."
    wait "$server"
fi
