# shellcheck shell=bash
conda_env nginx 'nginx>=1.27.3'
debian_packages haproxy dnsmasq-base iproute2 curl
