# Building and testing need only Go 1.27. `check` and `generate` also need Node.js 26 with npm.

GOLANGCI_VERSION := v2.16.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)
NODE_MODULES := static/node_modules/.package-lock.json

export CGO_ENABLED := 0

.PHONY: race soak bench compat dist eval grid run build browser test check lint lint-static mcp-client fresh generate

run: browser
	./reel serve $(ARGS)

# Unlike `dist` it has no -trimpath, so that the tests reuse what it compiles.
build:
	go build -ldflags '-s -w' -o reel .

browser: build
	./reel install

# Archives and their checksums, in dist/. VERSION is by default the changelog's newest.
TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
dist:
	rm -rf dist
	go run ./ui/release -version '$(VERSION)' $(TARGETS)

# Most tests run the binary, whose sources the test cache does not know.
test: browser
	go test -count=1 -timeout 12m ./...

# The binary under test is built with the detector too. It needs a C compiler; ONLY is a list of packages.
race: browser
	CGO_ENABLED=1 go test -race -count=1 -timeout 60m $(or $(ONLY),./...)

# 10,000 commands over 10 sessions; it fails if one does, or if the daemon grows.
soak: browser
	go test -tags soak -count=1 -timeout 30m -v -run TestSoak ./browser/daemon

check: lint lint-static fresh mcp-client

# Calls `reel mcp` with the protocol's official TypeScript client.
mcp-client: browser $(NODE_MODULES)
	cd static && npm run test:mcp

lint: $(GOLANGCI)
	$(GOLANGCI) run

lint-static: $(NODE_MODULES)
	cd static && npm run check

# The bundles come before go generate, which builds the binary that embeds them.
generate: $(NODE_MODULES)
	go tool templ generate -log-level warn
	cd static && npm run build
	go generate ./...

# Compares the files before and after generating, so uncommitted work does not count as stale.
FINGERPRINT := git ls-files -z --cached --others --exclude-standard | xargs -0 cksum 2>/dev/null | sort -u
fresh: $(NODE_MODULES)
	@mkdir -p .tools
	@$(FINGERPRINT) > .tools/before
	@$(MAKE) --no-print-directory generate
	@$(FINGERPRINT) | diff .tools/before - || { echo 'These generated files were stale. Commit them as they are now.'; exit 1; }

$(GOLANGCI):
	GOBIN='$(CURDIR)/.tools' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv .tools/golangci-lint $@

$(NODE_MODULES): static/package-lock.json
	cd static && npm ci

# These compare Reel with agent-browser's own binary, not its Node.js wrapper. Set AGENT_BROWSER to use a copy that you have.
PLATFORM := $(shell go env GOOS)-$(subst amd64,x64,$(shell go env GOARCH))
AGENT_BROWSER ?= $(CURDIR)/.tools/agent-browser/node_modules/agent-browser/bin/agent-browser-$(PLATFORM)
compat: $(AGENT_BROWSER)
	AGENT_BROWSER='$(AGENT_BROWSER)' go test -tags compat -count=1 -timeout 10m ./browser/compat

# ONLY is a pattern for the rows to run.
bench: browser $(AGENT_BROWSER)
	go run ./ui/bench -agent-browser '$(AGENT_BROWSER)' -only '$(ONLY)'

$(AGENT_BROWSER):
	npm install --prefix .tools/agent-browser --ignore-scripts agent-browser@0.41.2
	chmod +x '$@'

# Tests --grid against Selenium's own Grid. It needs Java, Maven, and a chromedriver that suits the browser.
SELENIUM_JARS := $(CURDIR)/.tools/selenium
grid: $(SELENIUM_JARS)
	SELENIUM_JARS='$(SELENIUM_JARS)' go test -tags grid -count=1 -timeout 10m ./browser/grid

$(SELENIUM_JARS): browser/grid/testdata/pom.xml
	rm -rf '$@'
	mvn -q -B -f $< dependency:copy-dependencies -DoutputDirectory='$@'

# Scores the agent with the model of the usual settings. ONLY is a pattern for the tasks' names; TURNS and LIMIT (such as 10m) bound each task.
eval: browser
	go run ./prompts/eval -only '$(ONLY)' $(if $(TURNS),-turns $(TURNS)) $(if $(LIMIT),-time $(LIMIT))
