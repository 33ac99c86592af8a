#!/bin/bash
# Builds images of the real programs under the names that kubeadm expects, into a containerd store that each machine links to.
set -euo pipefail
PATH=/mnt/tools/containerd/bin:$PATH
cd "$(mktemp --directory /mnt/images.XXXX)"

containerd --config /mnt/lab/containerd.toml --root /mnt/store --state "$PWD/state" --address "$PWD/socket" >containerd.log 2>&1 &
containerd=$!

# image NAME PROGRAM...: one layer, with the programs on its path. Whatever is not told what to run sleeps.
image() {
  local name=$1 program
  rm -rf root
  mkdir -p root/bin
  for program in "${@:2}"; do cp "$program" root/bin; done
  # shellcheck disable=SC2046 # one word for each library
  cp --parents --dereference $(ldd /bin/sh root/bin/* 2>/dev/null | grep --only-matching '/lib[^ :]*' | sort --unique) root
  tar --create --file layer.tar --directory root .
  jq --null-input --arg layer "sha256:$(openssl dgst -sha256 -r layer.tar | cut -c -64)" --arg cpu "$(dpkg --print-architecture)" \
    '{os: "linux", architecture: $cpu, config: {Env: ["PATH=/bin"], Entrypoint: ["sleep", "infinity"]}, rootfs: {type: "layers", diff_ids: [$layer]}}' >config.json
  jq --null-input --arg name "$name" '[{Config: "config.json", RepoTags: [$name], Layers: ["layer.tar"]}]' >manifest.json
  tar --create manifest.json config.json layer.tar | ctr --address "$PWD/socket" --connect-timeout 60s --namespace k8s.io images import - >/dev/null
}

until [ -S socket ]; do
  kill -0 $containerd || { cat containerd.log && exit 1; }
  sleep 0.1
done
image registry.k8s.io/etcd:3.5.16-0 /mnt/tools/etcd-3.5/bin/etcd
image registry.k8s.io/pause:lab /bin/sleep
for programs in /mnt/tools/kubernetes-1.3[34]/bin; do
  for name in $("$programs/kubeadm" config images list --kubernetes-version "$("$programs/kubeadm" version --output short)"); do
    case $name in
      */kube-apiserver:* | */kube-controller-manager:* | */kube-scheduler:*) image "$name" "$programs/$(basename "${name%:*}")" ;;
      */etcd:*) ;;
      # kube-proxy would write host-wide settings, and CoreDNS needs a pod network.
      *) image "$name" /bin/sleep ;;
    esac
  done
done

kill $containerd
wait $containerd || true
rm -r "$PWD"
