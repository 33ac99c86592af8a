# shellcheck shell=bash
readonly STATE=/var/lib/kube-perimeter
readonly KUBERNETES=/etc/kubernetes
readonly PATIENCE_SECONDS=600
# Every node finds the API here: a control-plane machine's own server, or a worker's proxy.
readonly LOCAL_API=https://127.0.0.1:6443

say() { echo "$(date --utc +%T) $*" >&2; }

fail() {
  say "FAILED: $*"
  exit 1
}

setting() { jq --raw-output --exit-status ".$1" "$KUBE_PERIMETER_HOME/settings.json"; }
plan() { jq --raw-output "$1" "$KUBE_PERIMETER_HOME/plan.json"; }
cloud() { kube-perimeter-cloud "$@"; }

# retry GOAL COMMAND...: runs the command until it passes. Its output is shown only if it keeps failing.
# Never call this as a condition, where bash would let the command run on past an error.
retry() {
  local goal=$1 started=$SECONDS shown=$SECONDS status
  shift
  [ -z "$goal" ] || say "$goal"
  while true; do
    set +e
    (set -e && "$@") >"$WORK/attempt" 2>&1
    status=$?
    set -e
    [ $status != 0 ] || return 0
    if ((SECONDS - shown >= 60)); then
      say "Still trying: $(tail --lines 5 "$WORK/attempt")"
      shown=$SECONDS
    fi
    ((SECONDS - started < PATIENCE_SECONDS)) || fail "${goal:-$*}: $(tail --lines 30 "$WORK/attempt")"
    sleep 1
  done
}

# A definite "no" from AWS is an answer, and no reason to try again.
answered() { "$@" || [ $? = 3 ]; }

# fetch KEY FILE: the file exists afterwards exactly if the object does.
fetch() { retry '' fetch_once "$@"; }
fetch_once() {
  rm -f "$2"
  answered cloud get "$1" "$2"
}

# store KEY TEXT
store() {
  echo "$2" >"$WORK/text"
  retry '' cloud put "$1" "$WORK/text"
}

# node_is NAME JQ_TEST: whether the Node passes a test, and is this machine rather than the one it replaces.
node_is() {
  kube get node "$1" --output json >"$WORK/node.json"
  jq --exit-status --arg machine "$(</etc/machine-id)" ".status.nodeInfo.machineID == \$machine and ($2)" "$WORK/node.json" >/dev/null && return
  jq --raw-output '.status.conditions[]? | select(.type == "Ready") | .message' "$WORK/node.json"
  return 1
}

# Without a pod network no node turns Ready, and the user can only install one once the deployment has ended.
wait_for_node() {
  local test='any(.status.conditions[]; .type == "Ready" and .status == "True")'
  [ "$(plan .hasPodNetwork)" = true ] || test=true
  retry "Waiting for the node $1" node_is "$1" "$test"
}

# The cause of a failure is often in another program's log.
describe_machine() {
  local log
  for log in /var/log/pods/kube-system_{etcd,kube}-*/*/*.log; do
    [ ! -f "$log" ] || tail --verbose --lines 10 "$log" | cut --characters -600
  done
  journalctl --quiet --no-pager --lines 30 --unit kubelet --unit containerd 2>/dev/null | cut --characters -600 || true
}
