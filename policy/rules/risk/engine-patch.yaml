version: 1
id: risk/engine-patch
severity: warning
summary: A script changes the sources of an installed engine or of its kernels.
message: "`{command.program}` changes the installed {package} at `{target}`, so the image no longer runs as shipped"
check:
  kind: forbid
  waiver-file: docs/waiver/{pr}.md
  mentions:
    [.py, -packages, __file__, __path__, find_spec, getsitepackages, purelib, getfile, pip show, pip3 show, "patch ",
     " apply", -workspace/, /workspace/sglang, /app/]
  write:
    package: {is: [engine, kernel-library, serving-library]}
    all:
      # Nothing loads a backup, but moving a file to one takes that file away.
      - - target: {not: {regex: '[.-](bak|backup|orig)$'}}
        - command: {program: mv}
      - - {place: site-packages, command: {builds-image: false}}
        # A checkout of an engine is the installed copy only inside the engine's image.
        - {place: sources, command: {builds-image: false, image: {is: engine-image}}}
        # With no image in sight it is taken to be, unless a test edits it or the script uninstalls the package.
        - place: sources
          all:
            - &unseen
              uninstalled: false
              path: {not: {regex: '(^|/)tests?/'}}
              command:
                builds-image: false
                image: {present: false}
                operands: {not: [clone, checkout, switch, pull, merge, reset]}
        - maybe: [{place: site-packages}, {command: {image: {is: engine-image}}}, *unseen]
rationale: |
  A result is credited to the image that the config names. Once a script edits that image's engine, with a patch file,
  `sed -i`, a Python here-document or a download, nobody who pulls the image gets the same result, and the edit breaks
  silently when the image moves on. InferenceX's profiles make this an error, except in a Dockerfile.
remedy: |
  Land the fix upstream and use an image that has it. Until then, add `docs/waiver/<pull request number>.md` in the same
  pull request, and say there which script patches what, why, and when the patch will go.
examples:
  failing:
    - files:
        serve.sh: |
          sed -i 's/timeout = 60/timeout = 600/' /usr/lib/python3/dist-packages/vllm/engine/client.py
    - note: The place is worked out at run time.
      files:
        serve.sh: |
          package=$(python3 -c 'import os, sglang; print(os.path.dirname(sglang.__file__))')
          patch -d "$package" -p2 < scheduler.diff
    - files:
        serve.sh: |
          python3 - <<'PY'
          import pathlib, vllm.config
          file = pathlib.Path(vllm.config.__file__)
          file.write_text(file.read_text().replace("8192", "65536"))
          PY
    - note: A file is put out of use.
      files:
        serve.sh: |
          file=/usr/lib/python3/dist-packages/vllm/engine/client.py
          mv "$file" "$file.bak"
  passing:
    - note: Reading the sources changes nothing.
      files:
        serve.sh: |
          grep -c timeout /usr/lib/python3/dist-packages/vllm/engine/client.py > /tmp/count
    - note: Neither does keeping a copy.
      files:
        serve.sh: |
          file=/usr/lib/python3/dist-packages/vllm/engine/client.py
          cp -a "$file" "$file.bak"
    - note: The change files a waiver.
      files:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B
      change:
        serve.sh: |
          cp client.py /usr/lib/python3/dist-packages/vllm/engine/client.py
          vllm serve Qwen/Qwen3-8B
        docs/waiver/412.md: |
          serve.sh raises the client's timeout until the next release has the fix.
