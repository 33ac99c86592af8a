# shellcheck shell=bash
conda_env kubernetes-1.34 kubernetes-server=1.34.3 kubernetes-node=1.34.3 kubernetes-client=1.34.3
conda_env etcd etcd
debian_packages iproute2
