version: 1
id: risk/unpinned-install
severity: "off"
summary: A Python package is installed without an exact version.
message: "`{found}` installs whichever version is newest on the day; pin it with `==` or a commit"
check:
  kind: forbid
  mentions: [install]
  install:
    pinned: false
    command: {flags: {not: [-c, --constraint]}}
    requirement: {not: {regex: '^<\?'}}
rationale: |
  Two runs of one commit then use different code, and a new release can break a recipe that nobody touched.
remedy: Name the version, or install with a constraints file.
examples:
  failing:
    - files:
        setup.sh: |
          pip install datasets
  passing:
    - files:
        setup.sh: |
          pip install datasets==3.2.0
