# What counts when the two sides of a change are compared. In every list `*` stands for any text.
# The lists of a repository's .policy/difference.yaml are added to these.
version: 1

fields:
  workload: [scenario, isl, osl, conc, spec, set]
  ignored:
    - conc-list
    - conc-start
    - conc-end
    - eval-srt-recipe
    - "*.EVAL_*"
  decisive: [image, model, "*additional-settings.*"]
  deployed: ["*.num-worker", "*.gpus-per-worker"]
  pointers: [srt-recipe, srt-recipe-dir, "*.CONFIG_FILE"]
  labels:
    - "router*"
    - "kv-p2p-transfer*"
    - "kv-offload*"
    - "*gpus-per-worker"
    - "*.hardware"
    - dram-utilization
    - disagg
    - model-prefix
    - num-nodes
    - power
    - precision
    - require-power
  runner: [runner, "*.SLURM_*"]

arguments:
  incidental:
    - --host
    - "--*port"
    - --base-url
    - --url
    - --server-pid
    - --server-metrics
    - --served-model-name
    - "--log-*"
    - "--*-log"
    - "--*-log-*"
    - "--*-logging"
    - "--*-timeout"
    - "--*-timeout-*"
    - "--result-*"
    - "--*-dir"
    - --ui
    - --ui-type
  supplied: [--host, --port, --model, --model-path, --served-model-name]

variables:
  ignored:
    - "EVAL_*"
    - "SWEBENCH_*"
    - "TQDM_*"
    - "*_PROGRESS_BARS"
    - RUN_EVAL
    - PYTHONUNBUFFERED
    - PYTHONDONTWRITEBYTECODE
    - CONC_LIST
    - RESULT_FILENAME
    - EXP_NAME
    - PS4
  incidental:
    - "*_LOG"
    - "*_LOG_*"
    - "*_LOGGING*"
    - "*_DEBUG"
    - "*_DEBUG_*"
    - "*TIMEOUT*"
    - "*_TTL"
    - "*_DIR"
    - "*_DIRS"
    - "*_CACHE_ROOT"
    - "*_CACHE_PATH"
    - "*_HOME"
    - "*_HOST"
    - "*PORT"
    - "*_URL"
    - "*_URLS"
    - "*_WORKSPACE"
    - "HF_*"
    - "HUGGINGFACE_*"
    - "PIP_*"
    - "SLURM_*"
    - MODEL_PATH
    - TIME_LIMIT
    - TRANSFORMERS_CACHE
  runtime:
    - "SGL_*"
    - "SGLANG_*"
    - "VLLM_*"
    - "TRTLLM_*"
    - "TLLM_*"
    - "ATOM_*"
    - "AITER_*"
    - "NCCL_*"
    - "RCCL_*"
    - "CUDA_*"
    - "HIP_*"
    - "HSA_*"
    - "ROCM_*"
    - "MORI_*"
    - "OMP_*"
    - "PYTORCH_*"
    - "TORCH_*"

programs:
  clients: [benchmark_serving.py, run_benchmark_serving, sglang.bench_serving, aiperf, genai-perf, bench]
  services: ["*-router", "*.launch_router", "mooncake_*", lmcache]
  setup:
    - pip
    - uv
    - conda
    - apt
    - apt-get
    - dnf
    - dpkg
    - git
    - patch
    - make
    - cmake
    - sysctl
    - numactl
    - taskset
  setup-text:
    - "sed -i*"
    - "sed * -i*"
    - "python *.write_text(*"
    - "cp * *-packages/*"
    - "*-smi *--set*"
    - "nvidia-smi *-lgc *"
    - "nvidia-smi *-pl *"
  ignored:
    [":", ., "[", "[[", "true", "false", alias, amd-smi, awk, basename, break, cat, cd, chmod, column, command, continue,
     curl, cut, date, declare, df, dirname, disown, dmesg, du, echo, env, eval, exec, exit, export, find, flock, free, grep,
     head, hf, hostname, huggingface-cli, id, ip, jq, kill, local, logger, ls, lscpu, lsof, mapfile, mkdir, mktemp, nproc,
     nvidia-smi, paste, pgrep, pkill, popd, printenv, printf, ps, pushd, pwd, read, readarray, readlink, readonly, realpath,
     return, rocm-smi, rocminfo, sed, seq, set, shift, shopt, sleep, sort, source, ss, stat, sync, tail, tee, test, touch, tr,
     trap, type, uname, uniq, unset, uptime, wait, wc, which, whoami,
     append_command, append_lm_eval_summary, check_env_vars, ensure_hf_cli, "require_*", run_eval, "*_gpu_monitor",
     "stop_background_*", "wait_for_*", write_command]
  filters: [awk, cut, grep, head, jq, sed, seq, sort, tail, tr]
  ignored-text:
    - "* --version"
    - "* --help"
    - "pip list*"
    - "pip show *"
    - "pip freeze*"
    - "git log*"
    - "git status*"
    - "git config *"
    - "git rev-parse *"
    - "git * rev-parse *"
  quiet: [-q, -qq, --quiet, -v, --verbose, --no-cache-dir, "--progress-bar*", "--root-user-action*", --break-system-packages]

files:
  attached: ["*.patch", "*.diff", "*.jinja", "*.j2", "*/patches/*"]
  system: ["/proc/*", "/sys/*", "/etc/*", "*-packages/*", "*sitecustomize.py"]
  output: ["/dev/*", "*.log", "*LOG>", "*_command.txt"]

recipe:
  ignored: [name, schema, "identity.*", sbatch_directives.comment]
  launched:
    - "backend.sglang_config.*"
    - "backend.vllm_config.*"
    - "backend.trtllm_config.*"
    - "backend.*_environment.*"
    - "environment.*"
    - "roles.*.args.*"
    - "roles.*.env.*"
  not-launched: ["*.connector"]
  supplied:
    - "model.*"
    - "roles.*.workers"
    - "roles.*.gpus"
    - benchmark.concurrencies
    - benchmark.isl
    - benchmark.osl
    - benchmark.env.CONC
    - benchmark.env.IMAGE
    - benchmark.env.ISL
    - benchmark.env.KV_OFFLOADING
    - benchmark.env.MODEL
    - benchmark.env.OSL
    - benchmark.env.SPEC_DECODING
    - benchmark.env.TOTAL_CPU_DRAM_GB
    - benchmark.env.TP
  images: [model.container, "roles.*.container"]
  shell: [benchmark.command, "services.*.preamble", host_setup]
  scripts: [setup_script]
  concurrencies: [benchmark.concurrencies]
  incidental:
    - "slurm.*"
    - "health_check.*"
    - "telemetry.*"
    - "sbatch_directives.*"
    - "srun_options.*"
    - "infra.*"
    - "container_mounts*"
    - "extra_mount*"
    - "*timeout*"
    - enable_config_dump
    - model.path
    - model.precision
