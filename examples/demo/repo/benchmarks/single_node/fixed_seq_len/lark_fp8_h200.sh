#!/usr/bin/env bash
export SGLANG_ENABLE_JIT_DEEPGEMM=1
pip install datasets

python3 -m sglang.launch_server --model-path "$MODEL" --tp-size "$TP" \
  --attention-backend fa3 --max-running-requests "$CONC"
