# shellcheck shell=bash
# For `npm run bench`: its peer, and GNU time, which gives a program's peak memory.
conda_env trivy trivy=0.70.0
debian_packages time
