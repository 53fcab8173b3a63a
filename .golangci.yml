version: "2"

run:
  build-tags: [gocv_specific_modules, gocv_videoio]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - asciicheck
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Errors from Close on something only read, and from printing to a terminal.
    presets: [std-error-handling]
    rules:
      # cgo's own rewriting of a pointer argument has "0 == 0" in it.
      - path: internal/video/libav/
        text: dupSubExpr

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
