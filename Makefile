# Each target does its own set-up. `make help` lists them.

PREFIX ?= $(HOME)/.local
BIN := build/bin
TOOLS := build/tools
APP_TAGS := desktop,production,webkit2_41
GO_BUILD := go build
GOLANGCI_LINT := v2.15.0
LINTER := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT)
OPENCODE_1 := opencode-ai@1.19.5
OPENCODE_2 := @opencode/cli@2.2.5
CLAUDE := @anthropic-ai/claude-code@2.1.358
CODEX := @openai/codex@0.177.4
GEMINI := @google/gemini-cli@0.72.0
QWEN := @qwen-code/qwen-code@0.24.4 node@22.24.0
NODE_MODULES := frontend/node_modules/.package-lock.json
PAGE := frontend/dist/index.html

# Property tests are seeded; set another seed to explore.
export RAPID_SEED ?= 1

OS := $(shell uname -s)
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin,$(OS))
ifeq ($(OS),Darwin)
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
endif

.PHONY: help run build dogwatch app install test test-agents bench lint cross clean
.NOTPARALLEL:

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 14

ifneq ($(HAS_DISPLAY),)
run: build ## start the app; without a display, the daemon and the terminal view
	@echo 'To use the command line from here: export PATH="$(CURDIR)/$(BIN):$$PATH" (or `make install`)'
	$(BIN)/dogwatch-app
else
run: dogwatch
	@echo 'To use the command line from here: export PATH="$(CURDIR)/$(BIN):$$PATH"'
	$(BIN)/dogwatch start
	$(BIN)/dogwatch status $(if $(MAKE_TERMOUT),--watch)
endif

build: dogwatch app ## write both programs to build/bin

dogwatch:
	@build/need go
	CGO_ENABLED=0 $(GO_BUILD) -o $(BIN)/dogwatch ./backend/cmd/dogwatch

app: $(PAGE)
	@build/need go app
	$(GO_BUILD) -tags $(APP_TAGS) -o $(BIN)/dogwatch-app .

$(NODE_MODULES): frontend/package.json frontend/package-lock.json
	@build/need node
	cd frontend && npm ci

$(PAGE): $(NODE_MODULES) $(shell find frontend -type f -not -path '*/node_modules/*' -not -path '*/dist/*' -not -path '*/wailsjs/*')
	cd frontend && npm run build

install: build ## install both programs and a launcher under PREFIX (~/.local)
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install $(BIN)/dogwatch $(BIN)/dogwatch-app "$(DESTDIR)$(PREFIX)/bin"
ifeq ($(OS),Linux)
	install -D -m 644 build/appicon.png "$(DESTDIR)$(PREFIX)/share/icons/hicolor/256x256/apps/dogwatch.png"
	install -d "$(DESTDIR)$(PREFIX)/share/applications"
	sed 's|^Exec=.*|Exec="$(PREFIX)/bin/dogwatch-app"|' build/linux/dogwatch.desktop >"$(DESTDIR)$(PREFIX)/share/applications/dogwatch.desktop"
endif

# The whole-program tests run the binaries, which Go's test cache cannot see change.
test: build ## run every test that needs no real agent
	@build/need test
	cd frontend && npm test
	go test -race -tags webkit2_41 $$(go list -tags webkit2_41 ./... | grep -v /e2e)
	go test -count=1 -p 1 ./backend/e2e/...

test-agents: build ## install the real agents, and run them against a scripted model
	@build/need node test agents
	npm install --no-save --prefix $(TOOLS)/opencode1 $(OPENCODE_1)
	npm install --no-save --prefix $(TOOLS)/opencode2 $(OPENCODE_2)
	npm install --no-save --prefix $(TOOLS)/claude $(CLAUDE)
	npm install --no-save --prefix $(TOOLS)/codex $(CODEX)
	npm install --no-save --prefix $(TOOLS)/gemini $(GEMINI)
	npm install --no-save --prefix $(TOOLS)/qwen $(QWEN)
	go test -count=1 -v -timeout 20m -tags agents -exec "$(CURDIR)/build/offline" -run RealAgent ./backend/e2e/desktop
	go test -count=1 -v -timeout 20m -tags agents -exec "$(CURDIR)/build/offline" ./backend/e2e/agents

bench: dogwatch ## measure, and fail if a target is missed
	go run ./backend/bench

$(LINTER):
	@build/need go
	GOBIN="$(CURDIR)/$(TOOLS)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT)
	mv $(TOOLS)/golangci-lint $@

lint: $(LINTER) $(PAGE) ## golangci-lint, ESLint and svelte-check
	@build/need app
	$(LINTER) run
	cd frontend && npm run lint && npm run check

cross: $(PAGE) ## compile dogwatch for macOS and Windows, and the app for Windows
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 $(GO_BUILD) -o $(BIN)/darwin/ ./backend/cmd/dogwatch
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 $(GO_BUILD) -o $(BIN)/windows/ ./backend/cmd/dogwatch
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 $(GO_BUILD) -tags desktop,production -ldflags -H=windowsgui -o $(BIN)/windows/dogwatch-app.exe .

clean: ## remove all that was built or downloaded
	rm -rf $(BIN) $(TOOLS) build/screenshots frontend/node_modules frontend/dist/*
