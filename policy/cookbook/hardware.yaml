version: 1

gpus:
  a100: {groups: [nvidia, ampere]}
  h100: {groups: [nvidia, hopper]}
  h200: {groups: [nvidia, hopper]}
  h20: {groups: [nvidia, hopper]}
  h20-3e: {groups: [nvidia, hopper]}
  h800: {groups: [nvidia, hopper]}
  b200: {groups: [nvidia, blackwell]}
  b300: {groups: [nvidia, blackwell]}
  gb200: {groups: [nvidia, blackwell]}
  gb300: {groups: [nvidia, blackwell]}
  # Workstation parts run other kernels than the data-centre parts of their generation, so they are in no such group.
  dgx-station: {groups: [nvidia], also: [dgx-station-gb300]}
  dgx-spark: {groups: [nvidia], also: [dgx-spark-gb10, gb10]}
  rtx-pro-6000: {groups: [nvidia], also: [rtx-6000-pro, rtx-6000]}
  rtx-pro-5000: {groups: [nvidia]}
  rtx-5090: {groups: [nvidia]}
  rtx-4090: {groups: [nvidia]}
  mi300x: {groups: [amd, gfx942], also: [mi300]}
  mi325x: {groups: [amd, gfx942], also: [mi325]}
  mi350x: {groups: [amd, gfx950], also: [mi350]}
  mi355x: {groups: [amd, gfx950], also: [mi355]}
  trillium: {groups: [tpu], also: [tpu-v6e, v6e]}
  ironwood: {groups: [tpu], also: [tpu-v7, tpu-v7x]}
  xeon: {groups: [intel], also: [xeon5, xeon6]}
  arc-pro-b60: {groups: [intel]}
  arc-pro-b70: {groups: [intel]}
  ascend-950pr: {groups: [ascend]}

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
