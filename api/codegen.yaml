package: api
output: api.gen.go
generate:
  models: true
  client: true
compatibility:
  always-prefix-enum-values: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [NCD, SHA256, LZ77]
  response-type-suffix: Reply
