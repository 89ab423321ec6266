# Every setting is optional. `policy rules` lists the rules, and `policy explain RULE` describes one.
version: 1

# exclude: [archive/]
#
# rules:
#   cookbook/divergence: error
#   pin/floating: "off"
#
# waivers:
#   - rule: risk/break-system-packages
#     paths: [benchmarks/legacy/]
#     reason: the Python of these images is externally managed
#     until: "2030-01-31"
