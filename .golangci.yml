version: "2"
run:
  build-tags: [webkit2_41, agents]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, misspell, modernize, nilerr, nolintlint, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions:
        # There is no one left to tell when printing to the user fails.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # These close what was only read; a written file's Close is checked by hand.
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (dogwatch/backend/agent.Reader).Close
        - (*os.File).Close
        - (*database/sql.Rows).Close
        - (*github.com/gofrs/flock.Flock).Close
        - (*github.com/fsnotify/fsnotify.Watcher).Close
formatters:
  enable: [gofmt]
