# GPUs and their vendors, for the cookbooks, the checks of a whole launch and the engines' refusals.
version: 1

# CUDA 12.8 is the first that compiles for Blackwell. Its plain kernels also run on sm_103 and sm_121, but the
# engines build their FP4 and attention kernels for those only with CUDA 13.
#
# Where a launch is refused for another reason on each GPU, the reason on its vendor's first is reported.
gpus:
  b200: {groups: [nvidia, blackwell], architecture: sm100, cuda: {least: "12.8"}}
  b300: {groups: [nvidia, blackwell], architecture: sm103, cuda: {least: "12.8", full: "13.0"}}
  gb200: {groups: [nvidia, blackwell], architecture: sm100, cuda: {least: "12.8"}}
  gb300: {groups: [nvidia, blackwell], architecture: sm103, cuda: {least: "12.8", full: "13.0"}}
  a100: {groups: [nvidia, ampere], architecture: sm80}
  a800: {groups: [nvidia, ampere], architecture: sm80}
  a30: {groups: [nvidia, ampere], architecture: sm80}
  h100: {groups: [nvidia, hopper], architecture: sm90}
  h200: {groups: [nvidia, hopper], architecture: sm90}
  h20: {groups: [nvidia, hopper], architecture: sm90}
  h20-3e: {groups: [nvidia, hopper], architecture: sm90}
  h800: {groups: [nvidia, hopper], architecture: sm90}
  vr200: {groups: [nvidia, rubin], architecture: sm107}
  # Workstation parts run other kernels than the data-centre parts of their generation, so they are in no such group.
  dgx-station: {groups: [nvidia], also: [dgx-station-gb300], architecture: sm103, cuda: {least: "12.8", full: "13.0"}}
  dgx-spark: {groups: [nvidia], also: [dgx-spark-gb10, gb10], architecture: sm121, cuda: {least: "12.8", full: "13.0"}}
  rtx-pro-6000: {groups: [nvidia], also: [rtx-6000-pro, rtx-6000], architecture: sm120, cuda: {least: "12.8"}}
  rtx-pro-5000: {groups: [nvidia], architecture: sm120, cuda: {least: "12.8"}}
  rtx-5090: {groups: [nvidia], architecture: sm120, cuda: {least: "12.8"}}
  rtx-4090: {groups: [nvidia], architecture: sm89}
  l4: {groups: [nvidia], architecture: sm89}
  l20: {groups: [nvidia], architecture: sm89}
  l40: {groups: [nvidia], architecture: sm89}
  l40s: {groups: [nvidia], architecture: sm89}
  a10: {groups: [nvidia], architecture: sm86}
  a10g: {groups: [nvidia], architecture: sm86}
  a40: {groups: [nvidia], architecture: sm86}
  jetson-thor: {groups: [nvidia], also: [agx-thor], architecture: sm110}
  mi350x: {groups: [amd, gfx950], also: [mi350], architecture: gfx950}
  mi355x: {groups: [amd, gfx950], also: [mi355], architecture: gfx950}
  mi300x: {groups: [amd, gfx942], also: [mi300], architecture: gfx942}
  mi325x: {groups: [amd, gfx942], also: [mi325], architecture: gfx942}
  trillium: {groups: [tpu], also: [tpu-v6e, v6e]}
  ironwood: {groups: [tpu], also: [tpu-v7, tpu-v7x]}
  xeon: {groups: [intel], also: [xeon5, xeon6]}
  arc-pro-b60: {groups: [intel]}
  arc-pro-b70: {groups: [intel]}
  ascend-950pr: {groups: [ascend]}

vendors:
  amd:
    title: AMD
    tags: 'rocm|(?<![a-z])(mi\d\d[\dx]|gfx\d|amd(?!64))'
    variables: [HIP_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES, CUDA_VISIBLE_DEVICES]
    mixes-engines: true
  intel: {title: Intel, tags: 'xeon|xpu'}
  ascend: {title: Ascend, tags: '(?<![a-z])(cann|npu)'}
  nvidia:
    title: NVIDIA
    tags: '[-_:]cu(da)?1\d'
    variables: [CUDA_VISIBLE_DEVICES]

usual-vendor: nvidia
other-platforms: [cann|npu|ascend|xpu|xeon|cpu|musa|mlu|tpu|jax|hpu|gaudi|dcu|neuron]

vendor-words:
  nvidia: [nvidia]
  hopper: [hopper, sm90]
  blackwell: [blackwell, sm100]
  amd: [amd, rocm, aiter, mi3xx]
  gfx942: [gfx942, cdna3]
  gfx950: [gfx950, cdna4]
  tpu: [tpu]
  intel: [intel, xpu]
  ascend: [ascend, npu]
