# shellcheck shell=bash
# The one supported release that takes kubeadm's v1beta3, and the first whose anonymous access can be limited.
conda_env kubernetes-1.30 kubernetes-server=1.30.3 kubernetes-node=1.30.3 kubernetes-client=1.30.3
conda_env kubernetes-1.32 kubernetes-server=1.32.3 kubernetes-node=1.32.3 kubernetes-client=1.32.3
