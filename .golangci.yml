version: "2"
run:
  timeout: 20m
  allow-serial-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - lll
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
  settings:
    lll:
      line-length: 120
      tab-width: 4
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
