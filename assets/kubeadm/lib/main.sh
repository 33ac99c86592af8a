#!/bin/bash
# Every command can run again after a failure.
set -euo pipefail
shopt -s inherit_errexit
cd "$KUBE_PERIMETER_HOME/lib"
source ./common.sh

# Keys and tokens pass through here: in memory, and for root alone.
WORK=$(mktemp --directory /run/kube-perimeter.XXXXXX)
finish() {
  local status=$?
  rm -rf "$WORK"
  [ "$status" = 0 ] || describe_machine
}
trap finish EXIT
trap 'exit 143' TERM

if [ "$(setting name)" = worker ]; then source ./worker.sh; else source ./control-plane.sh; fi

boot_once() {
  [ ! -e "$STATE/booted" ] || return 0
  mkdir -p "$STATE"
  systemctl daemon-reload
  systemctl enable --now kube-perimeter.timer
  boot
  touch "$STATE/booted"
  say 'The machine is healthy.'
}

case $1 in
  boot) boot_once ;;
  maintain)
    boot_once
    maintain ;;
  recover-quorum) recover_quorum ;;
  *) fail "There is no command $1. Use boot, maintain or recover-quorum." ;;
esac
