# shellcheck shell=bash
# Not a group that a webhook exempts by default: administrators pass through the whole chain of authorizers.
readonly ADMINISTRATORS=kube-perimeter:administrators
readonly KUBECONFIG_LIFE=720h
readonly TOKEN_LIFE=72h

# Every control-plane machine does this daily, so what the bucket holds is always fresh.
publish_credentials() {
  retry 'Publishing the token for workers' publish_token
  retry 'Publishing the kubeconfig for administrators' publish_kubeconfig
  touch "$STATE/published"
}

publish_token() {
  kubeadm token create --kubeconfig "$SUPER_ADMIN" --ttl "$TOKEN_LIFE" --description 'Lets workers join' >"$WORK/token"
  jq --raw-input --arg server "$LOCAL_API" --arg ca "$(base64 --wrap 0 "$PKI/ca.crt")" '{
    apiVersion: "v1", kind: "Config", "current-context": "join",
    clusters: [{name: "cluster", cluster: {server: $server, "certificate-authority-data": $ca}}],
    users: [{name: "worker", user: {token: .}}],
    contexts: [{name: "join", context: {cluster: "cluster", user: "worker"}}]}' "$WORK/token" >"$WORK/join.conf"
  cloud put workers/join.conf "$WORK/join.conf"
}

publish_kubeconfig() {
  # shellcheck disable=SC2016 # jq's variables
  kubeadm kubeconfig user --client-name administrator --org "$ADMINISTRATORS" --validity-period "$KUBECONFIG_LIFE" \
    --config "$(kubeadm_config '.controlPlaneEndpoint = "\($host):\($port)"')" >"$WORK/kubeconfig"
  cloud put administrators/kubeconfig "$WORK/kubeconfig"
}

write_secret_files() {
  local index path
  for index in $(setting 'secretFiles | keys | join(" ")'); do
    path=$(setting "secretFiles[$index].path")
    cloud secret "$(setting "secretFiles[$index].secret")" "$WORK/secret"
    install -D --mode 600 "$WORK/secret" "$path"
  done
}

# kubelet.conf starts with a certificate of one year. Soon after a boot the kubelet has one that it renews itself.
let_kubelet_renew() {
  local renewed=/var/lib/kubelet/pki/kubelet-client-current.pem
  if [ -e $renewed ] && ! grep --quiet $renewed "$KUBERNETES/kubelet.conf"; then phase kubelet-finalize all >/dev/null; fi
}

# Slots renew ten days apart, so that their API servers never restart together.
renew_certificates() {
  local margin=$(((90 - 10 * SLOT) * 86400)) component manifest
  openssl x509 -checkend "$margin" -noout -in "$PKI/apiserver.crt" >/dev/null || touch "$STATE/renewing"
  [ -e "$STATE/renewing" ] || return 0

  say 'Renewing the certificates'
  kubeadm certs renew all --config "$(kubeadm_config)" >/dev/null
  # A changed manifest restarts its pod. etcd reads its certificates anew for each connection.
  for component in apiserver controller-manager scheduler; do
    manifest=$KUBERNETES/manifests/kube-$component.yaml
    kubectl annotate --local --filename "$manifest" --overwrite --output yaml "cdk-kube-perimeter/renewed=$(date +%s)" >"$WORK/manifest"
    install --mode 600 "$WORK/manifest" "$KUBERNETES/manifest.new"
    mv "$KUBERNETES/manifest.new" "$manifest"
  done
  rm "$STATE/renewing"
}
