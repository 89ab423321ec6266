$schema: https://json-schema.org/draft/2020-12/schema
title: InferenceX master config, February to August 2026
description: >-
  One schema serves every layout. A rule that came with a field is in force once the file uses that field, which is what
  `x-file-uses` asks. docs/profiles.md describes the x- keywords.
type: object
propertyNames:
  pattern: ^[^*]*$
  x-message: has a `*` in its key, which the changelog would read as a wildcard
additionalProperties: {$ref: "#/$defs/entry"}

$defs:
  text: &text {type: string, minLength: 1}
  size: &size {type: integer, minimum: 1}
  optional-size: &optional-size {type: [integer, "null"], minimum: 1}

  entry:
    type: object
    required: [image, model, model-prefix, precision, framework, runner, multinode]
    additionalProperties: false
    properties:
      image: *text
      model: *text
      model-prefix: *text
      precision: *text
      framework: *text
      runner: *text
      multinode: {type: boolean}
      disagg: {type: boolean}
      router: {$ref: "#/$defs/router"}
      kv-p2p-transfer: {type: [string, "null"], minLength: 1}
      seq-len-configs: {$ref: "#/$defs/fixed-seq-len"}
      scenarios: {$ref: "#/$defs/scenarios"}
    allOf:
      - $ref: "#/$defs/has-scenarios"
      - $ref: "#/$defs/rows-fit-nodes"
      - $ref: "#/$defs/agentic-names-cluster"
      - $ref: "#/$defs/disagg-names-transfer"
      - $ref: "#/$defs/router-in-one-place"
      - $ref: "#/$defs/transfer-in-one-place"

  scenarios:
    type: object
    minProperties: 1
    additionalProperties: false
    properties:
      fixed-seq-len: {$ref: "#/$defs/fixed-seq-len"}
      agentic-coding: {type: [array, "null"], items: {$ref: "#/$defs/agentic"}}

  fixed-seq-len: {type: [array, "null"], items: {$ref: "#/$defs/lengths"}}

  lengths:
    type: object
    required: [isl, osl, search-space]
    additionalProperties: false
    properties:
      isl: *size
      osl: *size
      search-space:
        type: array
        items:
          $ref: "#/$defs/row"
          properties:
            kv-offloading: &agentic-only {not: {}, x-certain: false, x-message: belongs to `agentic-coding` rows}
            kv-offload-backend: *agentic-only
            offloading: *agentic-only

  agentic:
    type: object
    required: [search-space]
    additionalProperties: false
    properties:
      duration:
        <<: *size
        if: {x-file-uses: kv-offloading}
        then: {not: {}, x-certain: false, x-message: is no longer read; remove it}
      dram-utilization: {type: [number, "null"], exclusiveMinimum: 0, maximum: 1}
      search-space:
        type: array
        items:
          allOf: [$ref: "#/$defs/row", $ref: "#/$defs/agentic-topology", $ref: "#/$defs/offloading"]
    $ref: "#/$defs/dram-names-share"

  row:
    type: object
    additionalProperties: false
    properties:
      tp: *size
      pp: *size
      ep: *optional-size
      dcp-size: *size
      pcp-size: *size
      dp-attn: {type: [boolean, "null"]}
      spec-decoding: {type: string, enum: [none, mtp, draft_model], x-open: true}
      conc-start: *optional-size
      conc-end: *optional-size
      conc-list: {type: [array, "null"], items: *size}
      prefill: {$ref: "#/$defs/role"}
      decode: {$ref: "#/$defs/role"}
      router: {$ref: "#/$defs/router"}
      kv-p2p-transfer: {type: [string, "null"], minLength: 1}
      offloading: {type: string, enum: [none, cpu, ssd, lmcache, lmcache-mp, hicache], x-open: true}
      kv-offloading: {type: [string, "null"], enum: [none, dram, null], x-open: true}
      kv-offload-backend: {$ref: "#/$defs/offload-backend"}
    x-not-above: {conc-start: conc-end}
    x-divides: {dcp-size: tp}
    allOf: [$ref: "#/$defs/has-concurrency", $ref: "#/$defs/hardware-in-pairs"]

  role:
    $ref: "#/$defs/worker"
    required: [num-worker, ep, dp-attn]

  worker:
    type: object
    required: [tp]
    additionalProperties: false
    properties:
      num-worker: {type: integer, minimum: 0}
      tp: {type: integer, minimum: 0}
      pp: *size
      ep: {type: integer, minimum: 0}
      dcp-size: *size
      pcp-size: *size
      dp-attn: {type: boolean}
      hardware: {type: [string, "null"], minLength: 1}
      additional-settings: {type: [array, "null"], items: {$ref: "#/$defs/setting"}}
    x-divides: {dcp-size: tp}

  setting: {type: string, x-expected: "text of the form NAME=value"}

  component:
    additionalProperties: false
    required: [name]
    properties:
      name: *text
      version:
        type: [string, "null"]
        minLength: 1
        pattern: ^(?!image:)
        x-expected: "the component's own release or commit, as text"

  router: {type: [object, "null"], $ref: "#/$defs/component", required: [version]}

  offload-backend:
    $ref: "#/$defs/component"
    if: {x-file-uses: kv-p2p-transfer}
    then: {type: [object, "null"], x-expected: "a mapping such as `{name: hicache}`"}
    else: {type: [object, string, "null"]}

  has-scenarios:
    if: {required: [seq-len-configs]}
    then:
      if: {x-file-uses: scenarios}
      then:
        properties:
          seq-len-configs:
            not: {}
            x-message: is the old form in a file that uses `scenarios`; move the list to `scenarios.fixed-seq-len`
    else:
      if: {x-file-uses: scenarios}
      then: {required: [scenarios]}
      else:
        if: {x-file-uses: seq-len-configs}
        then: {required: [seq-len-configs]}
        else: {required: [scenarios]}

  has-concurrency:
    if: {required: [conc-list], properties: {conc-list: {not: {enum: [null, []]}}}}
    then:
      not: {required: [conc-start, conc-end], properties: {conc-start: *size, conc-end: *size}}
      x-message: has both `conc-list` and a range; keep the list, or `conc-start` and `conc-end`
    else:
      required: [conc-start, conc-end]
      properties: {conc-start: {type: integer}, conc-end: {type: integer}}
      x-message: needs `conc-start` and `conc-end`, or a `conc-list`

  rows-fit-nodes:
    if: {required: [multinode], properties: {multinode: {type: boolean}}}
    then:
      if: {properties: {multinode: {const: true}}}
      then:
        properties:
          seq-len-configs: &multi-node {items: {properties: {search-space: {items: {$ref: "#/$defs/multi-node-row"}}}}}
          scenarios: {properties: {fixed-seq-len: *multi-node}}
      else:
        properties:
          seq-len-configs: &one-node {items: {properties: {search-space: {items: {$ref: "#/$defs/single-node-row"}}}}}
          scenarios: {properties: {fixed-seq-len: *one-node}}
          kv-p2p-transfer: {type: "null", x-message: "needs `multinode: true`"}
          disagg:
            if: {x-file-uses: kv-p2p-transfer}
            then: {not: {const: true}, x-message: "needs `multinode: true`"}

  single-node-row:
    if: {required: [prefill]}
    then: {not: {}, x-message: "has `prefill`, which needs `multinode: true`"}
    else: {required: [tp]}

  multi-node-row:
    if: {required: [worker]}
    else:
      required: [prefill, decode]
      x-message: "needs `prefill` and `decode`, since the config has `multinode: true`"

  agentic-topology:
    oneOf: [required: [tp], required: [worker], required: [prefill, decode]]
    x-message: needs either `tp`, or `prefill` and `decode`

  offloading:
    if: {x-file-uses: kv-offloading}
    then:
      if: {required: [offloading]}
      then:
        properties:
          offloading:
            not: {}
            x-message: is the old form in a file that uses `kv-offloading`; use that, with `kv-offload-backend`
      else:
        dependentSchemas: {tp: {required: [kv-offloading]}}
        if: {required: [kv-offloading], properties: {kv-offloading: {not: {enum: [none, null]}}}}
        then: {required: [kv-offload-backend]}
        else:
          properties:
            kv-offload-backend: {type: "null", x-message: "is set, but `kv-offloading` is not `dram`"}

  dram-names-share:
    if:
      required: [search-space]
      properties:
        search-space:
          type: array
          contains: {type: object, required: [kv-offloading], properties: {kv-offloading: {const: dram}}}
    then:
      required: [dram-utilization]
      x-message: "has a row with `kv-offloading: dram`, so it needs `dram-utilization`"

  hardware-in-pairs:
    if: {type: object, required: [prefill, decode]}
    then:
      not:
        oneOf:
          - properties: {prefill: {required: [hardware]}}
          - properties: {decode: {required: [hardware]}}
      x-message: must name `hardware` for both `prefill` and `decode`, or for neither

  agentic-names-cluster:
    if:
      x-file-uses: kv-offloading
      required: [scenarios]
      properties: {scenarios: {type: object, required: [agentic-coding]}}
    then:
      properties:
        runner: {pattern: "^cluster:", x-expected: a `cluster:<name>` label in a config with `agentic-coding`}

  disagg-names-transfer:
    if:
      x-file-uses: kv-p2p-transfer
      required: [disagg, multinode]
      properties: {disagg: {const: true}, multinode: {const: true}}
    then:
      anyOf:
        - required: [kv-p2p-transfer]
        - properties:
            scenarios:
              additionalProperties: {items: {properties: {search-space: {items: {required: [kv-p2p-transfer]}}}}}
      x-message: "has `disagg: true`, so it needs `kv-p2p-transfer`, in the config or in every row"

  router-in-one-place:
    dependentSchemas:
      router:
        properties:
          scenarios:
            additionalProperties:
              items:
                properties:
                  search-space:
                    items:
                      properties:
                        router: &twice {type: "null", x-message: is set for the whole config too; keep one of the two}

  transfer-in-one-place:
    dependentSchemas:
      kv-p2p-transfer:
        properties:
          scenarios:
            additionalProperties:
              items: {properties: {search-space: {items: {properties: {kv-p2p-transfer: *twice}}}}}
