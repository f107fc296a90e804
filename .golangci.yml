version: "2"
run:
  timeout: 20m
  allow-serial-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The commands hand each response to decoded or done, which close it.
      - path: cmd/ncdserver/cli/
        linters: [bodyclose]
issues:
  max-same-issues: 0
formatters:
  enable:
    - gofmt
