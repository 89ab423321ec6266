version: 1
# The examples of rules are wrong on purpose.
exclude: [/policy/rules/, /examples/]
