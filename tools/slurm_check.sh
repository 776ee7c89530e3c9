#!/usr/bin/env bash
# Runs soak.sbatch as a four-task array on a real one-machine Slurm, and merges the results.
# Usage: tools/slurm_check.sh JDK_HOME. It needs root, slurm-wlm, munge, iproute2 and jq, and an
# installed jvmti-fuzz on PATH. The daemons run in namespaces of their own, with only loopback.
set -euo pipefail

if [ -z "${SLURM_CHECK_FOLDER:-}" ]; then
    SLURM_CHECK_FOLDER=$(mktemp -d)
    trap 'rm -rf "$SLURM_CHECK_FOLDER"' EXIT
    export SLURM_CHECK_FOLDER
    # As the first process of its namespace, the script takes every daemon with it when it ends.
    unshare --net --uts --pid --mount-proc --kill-child bash "$0" "$(realpath "${1:?give a JDK}")"
    exit
fi

jdk=$1
script=$(realpath "$(dirname "$0")/soak.sbatch")
cd "$SLURM_CHECK_FOLDER"
hostname localhost
ip link set lo up
# Without a second address, Slurm cannot resolve 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

export SLURM_CONF=$PWD/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=check
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
NodeName=localhost CPUs=8 RealMemory=8192
PartitionName=all Nodes=localhost Default=YES State=UP
END
mkdir state spool
mungekey --create --keyfile munge.key
munged --force --key-file "$PWD/munge.key" --socket "$PWD/munge.socket" --pid-file "$PWD/munge.pid" \
    --log-file "$PWD/munge.log" --seed-file "$PWD/munge.seed"
slurmctld -L "$PWD/slurmctld.log"
slurmd -L "$PWD/slurmd.log"

# A task's status is 1 if it finds something new; the merged summary decides.
timeout 180 sbatch --wait --array=0-3 "$script" tasks frame_pop --duration 3s --seed 1 --jdk "$jdk" || true
jvmti-fuzz merge tasks/* --out merged
seeds=$(jq --slurp '[.[].seed] | unique | length' tasks/*/summary.json)
trials=$(jq --slurp '[.[].trials] | add' tasks/*/summary.json)
echo "$seeds different seeds, $trials trials"
[ "$seeds" = 4 ] && [ "$trials" = "$(jq .trials merged/summary.json)" ] && [ -s merged/report.html ]
