# Downloads and tools are kept here. Delete it at any time.
GENPLAY_CACHE ?= $(CURDIR)/.cache
export GENPLAY_CACHE
# With the same settings, tests, tools and the command share what Go has compiled.
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath
MAKEFLAGS += --no-print-directory

LINT_VERSION := v2.15.0
LINT_DIR := $(GENPLAY_CACHE)/golangci-lint-$(LINT_VERSION)
LINT := $(LINT_DIR)/golangci-lint
GOTESTSUM_VERSION := v1.13.0
GOTESTSUM_DIR := $(GENPLAY_CACHE)/gotestsum-$(GOTESTSUM_VERSION)
GOTESTSUM := $(GOTESTSUM_DIR)/gotestsum
WIDTHS_VERSION := v3.11.1
WIDTHS_DIR := $(GENPLAY_CACHE)/editorconfig-checker-$(WIDTHS_VERSION)
WIDTHS := $(WIDTHS_DIR)/editorconfig-checker
NPM := node_modules/.package-lock.json
BIN := node_modules/.bin

PREFIX ?= $(HOME)/.local
VERSION ?= $(patsubst v%,%,$(shell git describe --tags --always --dirty 2>/dev/null || echo devel))
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
FUZZTIME ?= 10m
FUZZ ?= .

.PHONY: serve site embedded-site cli install dist test test-tools generate lint test-go test-page test-browsers fuzz conformance bench bench-compiler screenshot clean

serve: cli
	dist/genplay serve $(if $(ADDR),--addr $(ADDR))

# CLANG=no leaves out the 23 MB that OpenCL C needs in the page.
site: $(NPM)
	$(BIN)/tsx scripts/site/build.ts dist/site

# go:embed reaches only below its own package, hence the copy.
embedded-site: site
	rm -rf cmd/genplay/embedded/site
	cp -R dist/site cmd/genplay/embedded/site

cli: embedded-site
	go build -ldflags "-X main.version=$(VERSION)" -o dist/genplay ./cmd/genplay

install: cli
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 dist/genplay "$(DESTDIR)$(PREFIX)/bin/genplay"

dist: embedded-site
	scripts/dist.sh dist "$(VERSION)" $(PLATFORMS)

# Downloads overlap with builds. The browser runs alone, since its tests have deadlines.
test:
	$(MAKE) -j3 test-tools cli "$(LINT)" "$(WIDTHS)" "$(GOTESTSUM)"
	$(MAKE) -j2 lint test-go
	$(MAKE) --assume-old=cli test-page

test-tools:
	@scripts/install-test-tools.sh
	@scripts/install-unstable-tools.sh || echo "Tests that need the tools of Debian unstable will be skipped"

# Writes what is derived from Go's declarations, such as the page's types. `lint` checks that it is current.
# The first run may change the struct of options, from which the second makes types.
generate: $(NPM)
	go run ./core/internal/contract
	go run ./core/internal/contract

lint: $(NPM) $(LINT) $(WIDTHS)
	go run ./core/internal/contract -check
	"$(LINT)" run ./...
	GOOS=js GOARCH=wasm "$(LINT)" run ./wasm/...
	$(BIN)/tsc --noEmit
	$(BIN)/biome ci --error-on-warnings
	"$(WIDTHS)" web scripts

# Unlike `go test` alone, gotestsum ends with a list of the tests that were skipped, and why.
test-go: $(GOTESTSUM)
	"$(GOTESTSUM)" --format-hide-empty-pkg -- ./...

test-page: cli
	$(BIN)/playwright test --config web/test

test-browsers: site
	@scripts/install-test-tools.sh browsers
	$(BIN)/playwright test --config web/test/browsers

fuzz: cli
	scripts/fuzz.sh "$(FUZZTIME)" "$(FUZZ)"
	FUZZTIME="$(FUZZTIME)" $(BIN)/playwright test --config web/test link-fuzz --grep "$(FUZZ)" --pass-with-no-tests

conformance: test-tools
	@scripts/install-dpcpp.sh || echo "The SYCL kernels will be skipped"
	go test -tags conformance -timeout 0 -run Conformance -v ./...
	go test -timeout 0 -run "RealKernels|RandomProgramsAgree" ./core/internal/pipeline -whole-corpus -programs 40000
	go run ./core/internal/testkit/conformance

bench: bench-compiler
	go run ./core/internal/testkit/bench

bench-compiler: test-tools cli
	go run ./core/internal/testkit/bench -genplay dist/genplay -timings dist/timings.json
	$(BIN)/tsx scripts/page/bench.ts dist/timings.json
	go run ./core/internal/testkit/bench -genplay dist/genplay -opencl dist/opencl-timings.json
	$(BIN)/tsx scripts/page/bench-opencl.ts dist/opencl-timings.json
	$(BIN)/tsx scripts/page/bench-draw.ts
	$(BIN)/tsx scripts/page/bench-debug.ts
	$(BIN)/tsx scripts/page/bench-shader.ts
	go test -run none -bench Growth -benchtime 5x ./core/internal/pipeline

screenshot: cli
	$(BIN)/tsx scripts/page/screenshot.ts docs/screenshot.png

clean:
	rm -rf dist cmd/genplay/embedded/site test-results

$(NPM): package.json package-lock.json
	npm ci

$(LINT):
	GOBIN="$(LINT_DIR)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(WIDTHS):
	GOBIN="$(WIDTHS_DIR)" go install github.com/editorconfig-checker/editorconfig-checker/v3/cmd/editorconfig-checker@$(WIDTHS_VERSION)

$(GOTESTSUM):
	GOBIN="$(GOTESTSUM_DIR)" go install gotest.tools/gotestsum@$(GOTESTSUM_VERSION)
