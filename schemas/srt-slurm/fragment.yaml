$schema: https://json-schema.org/draft/2020-12/schema
title: Part of an srt-slurm recipe
description: A launcher supplies the model, the image and the topology, so no field is required.
x-extends: srt-slurm/recipe
x-growing: true

$defs:
  complete: true
