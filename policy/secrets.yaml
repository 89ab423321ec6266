# What counts as a credential. Every command hides these in what it prints, and `risk/secret` reports the issued ones.
version: 1

# A name is read as lower-case words: `HF_TOKEN`, `--hf-token` and `hfToken` are all `hf token`.
names:
  # Every pattern under `always` and `usually` holds one of these, at the end of a word.
  stems: ['tokens?', 'keys?', secret, 'pass(?:words?|wd|phrase)?', 'pwd?', 'auth(?:orization)?', 'cred(?:entials?|s)', pat, cookie]
  always: >-
    (?:passw(?:or)?ds?|passphrase|secret|\bcredentials?|\bcreds|\bauthorization
    |(?:api|access|secret|private|license|master|signing|encryption)\ ?keys?
    |(?:hf|hub|api|auth|access|bearer|refresh|github|gh|gitlab)\ ?tokens?)\b
  # These are ordinary words too, so a value under `switches` stays readable.
  usually: >-
    (?:token|[\w\ ]key|pass|[\w\ ]pwd|\ pw|\bauth|\ pat|\bcookie)
    (?:\ ?\d+|\ (?:value|b64|prod|dev|ro|rw|old|new|backup))?$
  # Names that count as `usually` only in this very spelling.
  exactly: [KEY]
  # A name that is about a credential and does not hold one.
  never: >-
    \b(?:file|path|dir|name|names|ref|env|var|type|mode|method|helper|provider|len|length|size|ttl|timeout|url|uri
    |endpoint|enabled|required|sh|py|ya?ml|json|txt|md)$
    |\b(?:use|enable|disable|allow|skip|no|has|require|persist|pull|existing)\b
  # A name under `usually` in which the word has its other meaning.
  other_meaning: >-
    \b(?:per|max|min|num)\b
    |\b(?:eos|bos|pad|unk|sep|cls|mask|stop|start|end|first|last|next|new|draft|special|image|video|audio|think|inter
    |single|multi|by|to|id|of|input|output|prefill|decode|total)\ token
    |\b(?:config|cache|sort|public|pub|primary|foreign|partition|routing|model|recipe|topology|label|hash|index|group
    |input|output|text|prompt|metric|result|dataset|column|lookup|map|dict|row|host|gpg|matrix|runner|scenario
    |unknown|duplicate|missing|graph|container|image|yaml|json|mon|don|tur|turn|hoc|whis|hot|sub)\ ?key
    |\b(?:first|second|one|two|single|multi|forward|backward|fusion|compile|custom|grad|graph|warmup|must|tests?)\ ?pass
    |(?:by|com|sur|over|under|low|high|band|sub|pre|post|all|\bx)pass|\boldpwd
  # Options that take any number of values.
  several: [--api-key, --api_key, --api-keys, api-key, api_key]

values:
  # What people write where no credential is needed.
  stand_ins: [empty, none, "null", dummy, unused, not-needed, value]
  switches: ["0", "1", "true", "false", "yes", "no", "on", "off", auto, read, write]
  # Words that follow a flag in a sentence.
  prose: [and, are, as, at, for, from, has, in, is, needs, of, or, takes, to, was, with]

# Tokens that tell their issuer. The prefix stays readable. Each holds a match of one of `signs`, which are quick to seek.
issued:
  signs: ['_(?<=hf_|h[oprsu]_|at_)[\w-]{24}', '-(?<=at-|pi-|sk-|x[abprs]-)[\w-]{20}', 'I(?<=[AK]I)[Az][\w-]{16}']
  tokens:
    - {what: Hugging Face token, prefix: hf_, rest: '[A-Za-z0-9]{30,}'}
    - {what: GitHub token, prefix: 'gh[oprsu]_', rest: '[A-Za-z0-9]{30,}'}
    - {what: GitHub token, prefix: github_pat_, rest: '\w{40,}'}
    - {what: GitLab token, prefix: glpat-, rest: '[\w-]{20,}'}
    - {what: NVIDIA API key, prefix: nvapi-, rest: '[\w-]{40,}'}
    - {what: Docker Hub token, prefix: dckr_pat_, rest: '[\w-]{24,}'}
    - {what: PyPI token, prefix: pypi-AgE, rest: '[\w-]{50,}'}
    - {what: Slack token, prefix: xox, rest: '[abprs]-\d[\w-]{20,}'}
    - {what: AWS access key, prefix: AKIA, rest: '[A-Z2-7]{16}'}
    - {what: Google API key, prefix: AIza, rest: '[\w-]{35}'}
    - {what: API key, prefix: sk-, rest: '(?:proj|ant|svcacct|or)-[\w-]{40,}'}
    # People give their own servers keys of this shape, so it may be a sample unless its line names an issuer.
    - what: API key
      prefix: sk-
      rest: '[A-Za-z0-9]{32,}'
      issuers: openai|deepseek|dashscope|moonshot|siliconflow|stability

# Places in which a value is a credential whatever its name. `sign` is lower-case text that every match holds.
# GAP stands for the rest of a command up to a later word, and WORD for a shell word. The group is what is hidden.
places:
  - {sign: '://', pattern: '://[^\s/:@]*:(?!\d+[/?])([^\s/]+)@(?!sha256:)(?=[\w$<\[])'}
  - {sign: '://', pattern: '://[\w.%-]+:(?!\d+[/?]|[$<{/])([^\s@"'',]+)@(?!sha256:)(?=[\w$<\[])'}
  - {sign: '://', pattern: '://([\w-]{20,})(?::(?:x-oauth-basic)?)?@'}
  # Over HTTP, a user with no password is a token, unless it is a plain name.
  - {sign: '://', pattern: 'https?://(?![A-Z]?[a-z._-]+[:@])([\w.~%+=-]+)(?::(?:x-oauth-basic)?)?@(?!sha256:)'}
  # `TOKENS` mostly counts tokens, so its value must start with a run that has digits and two letters together.
  - {sign: tokens, pattern: 'TOKENS["'']?\]?(?: ?= ?|: +)(?=["'']?(?=[\w-]{0,99}\d)(?=[\w-]{0,99}[A-Za-z]{2})[\w-]{7})(WORD)'}
  - {sign: sig=, pattern: '(?i)[?&]sig=([\w%+/=-]+)'}
  - {sign: signature=, pattern: '(?i)[?&](?:x-amz-|x-goog-)?signature=([\w%+/=-]+)'}
  - {sign: curl, pattern: 'curlGAP(?:-[a-zA-Z]*[uU][ \t]*|--(?:proxy-)?user[ \t=]+)"[^:"\n]*:([^"\n]+)'}
  - {sign: curl, pattern: 'curlGAP(?:-[a-zA-Z]*[uU][ \t]*|--(?:proxy-)?user[ \t=]+)''[^:''\n]*:([^''\n]+)'}
  - {sign: curl, pattern: 'curlGAP(?:-[a-zA-Z]*[uU][ \t]*|--(?:proxy-)?user[ \t=]+)(?:"[^\s":]*"|[^\s:"'']*):(WORD)'}
  - {sign: ' login', pattern: '(?:docker|podman|buildah|skopeo|oras|registry|az|oc) loginGAP-p[ \t=]*(WORD)'}
  - {sign: wandb login, pattern: 'wandb login(?: --\S+)* (?!-)(WORD)'}
  - {sign: sshpass, pattern: 'sshpass -p[ \t]*(WORD)'}
  - {sign: mysql, pattern: 'mysql(?:dump|admin)?GAP-p(WORD)'}
  - {sign: redis-cli, pattern: 'redis-cliGAP-a[ \t]+(WORD)'}
  - {sign: 'bearer ', pattern: '(?i)bearer +(?![a-z]{1,14}\b(?![-=])|\$?\{)([^\s"''`\\]+)'}
  - {sign: hooks.slack.com, pattern: 'hooks\.slack\.com/services/([\w/]+)'}
  - {sign: eyj, pattern: '\beyJ[\w-]{8,}\.(eyJ[\w-]{8,}\.[\w-]+)'}
  - {sign: private key-----, pattern: '-----BEGIN [A-Z ]*PRIVATE KEY-----\s*([\w+/=\s\\]{16,})'}
