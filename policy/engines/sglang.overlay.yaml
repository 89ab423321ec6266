version: 1
title: SGLang
prefix: SGLANG_
old-prefix: SGL_
images: [lmsysorg/sglang, lmsysorg/sglang-rocm]
other-names: [sgl-dev]
build-suffixes: ['cu\d+', 'rocm\d*', 'mi\d+x', 'g?b\d00', amd64, arm64, runtime, srt, xeon, xpu, 'cann[\d.]+', 910b, a3]
foreign: [--model-type=diffusion]

entries:
  sglang serve: {scopes: [engine, command, diffusion], positional: true}
