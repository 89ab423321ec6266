version: 1
id: risk/not-for-merge
severity: error
summary: A change says that it must not be merged.
message: "{where} says `{found}`"
check:
  kind: marked
  mentions: [merg, DNM]
  # A mark in backquotes or before a word such as "label" is only talked about, and "do not merge the lists" is no mark.
  text:
    - |-
      (?ix) (?<![`\w]) not\ (intended\ |meant\ |ready\ )?for\ merg(e|ing)
      (?= \s*($|[^\w\s`]) | \s+(yet|as.is|into\ main|to\ main)\b )
    - |-
      (?ix) (^|[^\w\s`]|please|plz|\bwip) \s* (?P<at> (do\ not|don['’]?t)\ merge (\ this(\ PR|\ change|\ commit)?|\ yet)? )
      (?= \s*($|[^\w\s`]) | \s+(until|before|without|into\ main|to\ main)\b )
    - |-
      (?x) (?<![`\w=]) (DO[ _-]?NOT[ _-]?MERGE | DON'?T\ MERGE | NOT[ _-]FOR[ _-]MERGE | DNM)
      (?! [\w`] | \W{0,2}(?i:label|mark|comment|tag|note) )
    - (?i)(?<=[\[(])(do[_-]not[_-]merge|not[_-]for[_-]merge|no[ _-]merge|dnm)(?=[\])])
  labels: ["(?i)(do.?not|don.?t|not.?for|\\bno).?merge|^dnm$"]
  skip-lines-in: ["*.md", "*.mdx", "*.rst", /.github/, .mergify.yml]
rationale: |
  An experiment is often pushed only to get a run on real hardware, and passes review like any other change. This rule
  holds it back for as long as an added line, a commit message, or the pull request's title, body or labels carry the
  mark. A revert may quote the words.
remedy: Close the pull request when the experiment is over, or remove the mark if the change is to stay.
examples:
  failing:
    - files:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B
      change:
        serve.sh: |
          # Not for merge: checks whether graphs cause the crash.
          vllm serve Qwen/Qwen3-8B --enforce-eager
    - files:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B
      change:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B --enforce-eager
      message: "[DO NOT MERGE] Try without graphs"
  passing:
    - files:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B --enforce-eager
      change:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B
      message: Revert "[DO NOT MERGE] Try without graphs"
