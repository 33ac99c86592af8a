#!/bin/bash
# The start of every machine's user data. The construct appends calls of `put`, then one of `start`.
set -euo pipefail

# put PATH MODE BASE64: content travels encoded, so that the shell never reads it.
put() {
  (umask 022 && mkdir -p "${1%/*}")
  install -m "$2" /dev/null "$1"
  base64 --decode <<<"$3" >"$1"
}
export -f put

start() {
  cp /var/lib/cloud/data/instance-id /opt/kube-perimeter/instance-id
  /opt/kube-perimeter/bin/kube-perimeter-node boot
}
