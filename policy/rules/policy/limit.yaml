version: 1
id: policy/limit
severity: error
summary: A file goes past a limit on size, nesting or evaluation.
check:
  kind: diagnostic
  code: limit
rationale: |
  The limits are far above real use, and keep a hostile file from exhausting the checker. What lies past a limit is not
  checked, so it must not pass.
remedy: Simplify or split the file, or exclude it in .policy/config.yaml.
examples:
  failing:
    - note: Each line holds ten of the line above.
      files:
        recipe.yaml: |
          a: &a [x, x, x, x, x, x, x, x, x, x]
          b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
          c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
          d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
          e: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
          f: &f [*e, *e, *e, *e, *e, *e, *e, *e, *e, *e]
          g: &g [*f, *f, *f, *f, *f, *f, *f, *f, *f, *f]
  passing:
    - files:
        recipe.yaml: |
          prefill: &role {nodes: 1}
          decode: *role
