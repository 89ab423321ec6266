$schema: https://json-schema.org/draft/2020-12/schema
title: InferenceX runners
description: Until July 2026 the file is the mapping of labels itself.
x-growing: true
type: object
if: {anyOf: [required: [labels], required: [hardware], required: [clusters]]}
then: {$ref: "#/$defs/file"}
else: {$ref: "#/$defs/labels"}

$defs:
  file:
    required: [labels]
    additionalProperties: false
    properties:
      labels: {$ref: "#/$defs/labels"}
      hardware:
        type: object
        additionalProperties: {$ref: "#/$defs/cluster", required: [gpus-per-node, available-cpu-dram-mib]}
      clusters:
        type: object
        additionalProperties: {$ref: "#/$defs/cluster", required: [gpus-per-node]}

  labels:
    type: object
    additionalProperties: {type: array, minItems: 1, items: {type: string}}

  cluster:
    type: object
    additionalProperties: false
    properties:
      gpus-per-node: {type: integer, minimum: 1}
      available-cpu-dram-mib: {type: integer, minimum: 1}
      arch: {type: string}
      scheduler: {type: string}
      slurm: {type: object}
      models: true
      env: {type: object}
