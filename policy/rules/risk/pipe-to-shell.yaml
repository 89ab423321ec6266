version: 1
id: risk/pipe-to-shell
severity: warning
summary: A download is run as it arrives.
message: "`{program}` runs whatever `{runs}` returns; download a pinned file and check its hash first"
check:
  kind: forbid
  mentions: [curl, wget, aria2c]
  command:
    - is: shell
      runs: {is: download}
    - program: [python, perl, ruby, node]
      runs: {is: download}
rationale: |
  The server can send something else tomorrow, or be cut off half-way through. The script then runs code that no
  reviewer saw, usually with the job's tokens in its environment.
remedy: Download a fixed version to a file, compare its checksum, and run that.
examples:
  failing:
    - files:
        setup.sh: |
          curl -LsSf https://example.com/install.sh | sudo sh
    - files:
        setup.sh: |
          bash -c "$(wget -qO- https://example.com/install.sh)"
  passing:
    - files:
        setup.sh: |
          curl -LsSfo install.sh https://example.com/1.2.0/install.sh
          sha256sum --check install.sh.sha256 && sh install.sh
    - files:
        setup.sh: |
          curl -s localhost:8000/v1/models | python3 -m json.tool
