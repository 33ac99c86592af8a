#!/bin/bash
# machine.sh ID ADDRESS: a machine with an empty disk that runs /mnt/machines/ID/user-data. Killing its first process destroys it.
set -euo pipefail
readonly ID=$1 ADDRESS=$2 DISK=/mnt/machines/$1

if [ $$ != 1 ]; then
  exec >"$DISK/console" 2>&1
  mkdir -p "$DISK"/{var/{lib/cloud/data,log},run,opt,usr/{local/bin,libexec},etc,work}
  cp --archive --link /mnt/store "$DISK/var/lib/containerd"
  find "$DISK/var/lib/containerd" -name '*.db' -exec sh -c 'cp "$1" "$1.own" && mv "$1.own" "$1"' - {} \;
  unshare --mount --net --pid --uts --ipc --fork --kill-child --mount-proc bash "$0" "$@" &
  until first=$(pgrep --parent $!); do sleep 0.05; done
  # Like a network interface in a VPC, an address keeps its hardware address from one machine to the next.
  IFS=. read -ra octets <<<"$ADDRESS"
  ip link add "to-${ID: -8}" master vpc up type veth peer eth0 address "$(printf '02:00:%02x:%02x:%02x:%02x' "${octets[@]}")" netns "$first"
  echo "$first" >"$DISK/pid"
  wait $! || true
  ip link delete "to-${ID: -8}" 2>/dev/null || true
  rm -rf "${DISK:?}"/{var,run,opt}
  touch "/mnt/aws/terminated/$ID"
  exit
fi

until [ -s "$DISK/pid" ]; do sleep 0.05; done
ip link set lo up
ip address add "$ADDRESS/16" dev eth0
ip link set eth0 up
ip route add default via 10.0.0.1

mount --types overlay --options "lowerdir=/etc,upperdir=$DISK/etc,workdir=$DISK/work" etc /etc
for folder in /var/lib /var/log /run /opt /usr/local /usr/libexec; do mount --bind "$DISK$folder" "$folder"; done
hostname "ip-${ADDRESS//./-}"
rm -f /etc/{hosts,resolv.conf,machine-id}
printf '127.0.0.1 localhost\n%s %s\n' "$ADDRESS" "$(hostname)" >/etc/hosts
echo 'nameserver 10.0.0.1' >/etc/resolv.conf
openssl rand -hex 16 >/etc/machine-id
echo "$ID" >/var/lib/cloud/data/instance-id

# The kubelet wants these host-wide values. With protectKernelDefaults it only reads them, and reads these files instead.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  echo "${setting#*=}" >"/run/$(basename "${setting%=*}")"
  mount --bind "/run/$(basename "${setting%=*}")" "/proc/sys/${setting%=*}"
done

# Ahead of the shipped ones on the path.
ln --symbolic /mnt/lab/stand-ins/* /usr/local/bin
bash "$DISK/user-data" &
# As the first process, this shell must also reap orphans.
while true; do sleep 3600; done
