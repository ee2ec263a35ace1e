#!/bin/sh
# Starts two copies, as mpiexec does, and fails if either does.
PMI_RANK=0 "$@" &
PMI_RANK=1 "$@"
second=$?
wait $! && exit $second
