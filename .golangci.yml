version: "2"

run:
  build-tags: [conformance]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - godox
    - intrange
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    forbidigo:
      forbid:
        - pattern: ^filepath\.Glob$
          msg: use oracle.Glob, which fails a test whose pattern matches nothing
    lll:
      line-length: 130
      tab-width: 4
    misspell:
      ignore-rules: [rela] # ELF's relocations with addends
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # This file is generated, and a struct's tag cannot be wrapped.
      - { path: core/option/set.go, linters: [lll] }

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
