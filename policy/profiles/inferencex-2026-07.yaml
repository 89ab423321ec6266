version: 1
summary: InferenceX with the master configs in configs/.
extends: inferencex-2026-06
detect: []

files:
  masters: [configs/nvidia-master.yaml, configs/amd-master.yaml]
  runners: [configs/runners.yaml]
