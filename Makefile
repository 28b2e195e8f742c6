# Downloads and tools are kept here. Delete it at any time.
GENPLAY_CACHE ?= $(CURDIR)/.cache
export GENPLAY_CACHE

LINT_VERSION := v2.15.0
LINT_DIR := $(GENPLAY_CACHE)/golangci-lint-$(LINT_VERSION)
LINT := $(LINT_DIR)/golangci-lint
NPM := node_modules/.package-lock.json
BIN := node_modules/.bin

.PHONY: serve site cli test test-tools lint test-go test-page conformance bench screenshot clean
.NOTPARALLEL:

serve: cli
	dist/genplay serve $(if $(ADDR),--addr $(ADDR))

# CLANG=no leaves out the 23 MB that OpenCL C needs in the page.
site: $(NPM)
	$(BIN)/tsx scripts/site/build.ts dist/site
	rm -rf dist/site/docs
	go run -trimpath ./cmd/genplay docs docs dist/site/docs --playground ..

# go:embed reaches only below its own package, hence the copy.
cli: site
	rm -rf cmd/genplay/embedded/site
	cp -R dist/site cmd/genplay/embedded/site
	CGO_ENABLED=0 go build -trimpath -o dist/genplay ./cmd/genplay

test: test-tools lint test-go test-page

test-tools:
	@scripts/install-test-tools.sh

lint: $(NPM) $(LINT)
	"$(LINT)" run ./...
	GOOS=js GOARCH=wasm "$(LINT)" run ./wasm/...
	$(BIN)/tsc --noEmit
	$(BIN)/biome ci --error-on-warnings

test-go:
	go test ./...

test-page: cli
	$(BIN)/playwright test --config web/test

conformance: test-tools
	go test -tags conformance -timeout 0 -run Conformance -v ./...
	go test -timeout 0 -run "RealKernels|RandomProgramsAgree" ./core/internal/pipeline -whole-corpus -programs 20000
	go run ./core/internal/conformance

bench: test-tools cli
	$(BIN)/tsx scripts/page/bench.ts
	go run ./core/internal/bench -genplay dist/genplay

screenshot: cli
	$(BIN)/tsx scripts/page/screenshot.ts docs/screenshot.png

clean:
	rm -rf dist cmd/genplay/embedded/site test-results

$(NPM): package.json package-lock.json
	npm ci

$(LINT):
	GOBIN="$(LINT_DIR)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
