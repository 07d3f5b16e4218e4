# `make demo` and `make test` need only Python 3.11 or later.

PYTHON ?= python3
TOOLS := $(CURDIR)/.tools
LOCAL_UV := .tools/uv/bin/uv
MISSING_UV := $(if $(shell uv --version 2>/dev/null),,$(LOCAL_UV))
UV := $(or $(MISSING_UV),uv)
RUN := $(UV) run --frozen
EXPORT_LAYER := $(UV) export --quiet --frozen --only-group layer --no-hashes --no-annotate \
	--no-header
# Jinja is in the layer already.
EXPORT_CONSOLE := $(UV) export --quiet --frozen --only-group console --prune jinja2 --no-hashes \
	--no-annotate --no-header
EXPORT_DOCUMENTS := $(UV) export --quiet --frozen --only-group documents --no-hashes --no-annotate \
	--no-header

SAM := env SAM_CLI_TELEMETRY=0 $(UV) tool run --from aws-sam-cli==1.170.0 sam
LAMBDA_PYTHON := .tools/lambda/bin/python3.13
PYTHON_313 := "$$(pyenv prefix 3.13 2>/dev/null || echo 3.13)"
OIDC_PROVIDER := .tools/oidc/bin/oidc-provider-mock
EMULATOR := .tools/emulator/bin/ministack
RELEASE := bc72a58
RELEASE_DIR := .tools/$(RELEASE)
RELEASE_BUILD := $(RELEASE_DIR)/.aws-sam/build/template.yaml

.PHONY: demo test oidc-provider lint format layer-requirements openapi validate build deploy test-build \
	test-install test-deploy

demo: $(MISSING_UV)
	$(RUN) --no-dev kyb demo

# Where Python 3.13 cannot be had, the tests that need the provider are skipped.
# Many tests start `kyb` anew, so bytecode is kept.
test: $(MISSING_UV)
	-$(MAKE) oidc-provider
	PYTHONDONTWRITEBYTECODE= $(RUN) pytest -n auto --dist worksteal

lint: $(MISSING_UV)
	$(UV) lock --check
	$(EXPORT_LAYER) | diff layers/core/requirements.txt - || { echo "Run: make layer-requirements"; exit 1; }
	$(EXPORT_CONSOLE) | diff console/requirements.txt - || { echo "Run: make layer-requirements"; exit 1; }
	$(EXPORT_DOCUMENTS) | diff functions/documents/requirements.txt - || { echo "Run: make layer-requirements"; exit 1; }
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports

format: $(MISSING_UV)
	$(RUN) ruff check --fix
	$(RUN) ruff format

layer-requirements: $(MISSING_UV)
	$(EXPORT_LAYER) > layers/core/requirements.txt
	$(EXPORT_CONSOLE) > console/requirements.txt
	$(EXPORT_DOCUMENTS) > functions/documents/requirements.txt

openapi: $(MISSING_UV)
	$(RUN) python -m kyb.api.openapi > docs/openapi.json

# Needs Node.js. The linter does not read the state machine's definition.
validate: $(MISSING_UV)
	$(SAM) validate --lint --region us-east-1
	npx --yes asl-validator@4.0.0 --json-path statemachine/research.asl.json
	npx --yes asl-validator@4.0.0 --json-path statemachine/monitor.asl.json

build: $(LAMBDA_PYTHON)
	PATH="$(TOOLS)/lambda/bin:$$PATH" $(SAM) build

deploy: build
	$(SAM) deploy $(ARGS)

# Linux on x86_64 only: whole runs through the built handlers, each in Lambda's own runtime client.
test-build: build
	$(UV) pip install --quiet --python $(LAMBDA_PYTHON) awslambdaric==4.2.3
	$(RUN) pytest tests/packages/test_lambda_build.py

test-install: $(MISSING_UV)
	$(RUN) pytest tests/packages/test_install.py

# Linux on x86_64 only. All that it needs is fetched first, since it runs in a network with only loopback.
test-deploy: build $(RELEASE_BUILD) $(EMULATOR)
	$(RUN) env UV_OFFLINE=1 SAM="$(SAM)" RELEASE_DIR=$(RELEASE_DIR) unshare --net --map-root-user \
		sh -c 'ip link set lo up && pytest --exitfirst --verbose tests/packages/test_deploy.py'

$(RELEASE_BUILD): | $(LAMBDA_PYTHON)
	mkdir -p $(RELEASE_DIR)
	git archive $(RELEASE) | tar -x -C $(RELEASE_DIR)
	PATH="$(TOOLS)/lambda/bin:$$PATH" $(SAM) build --template-file $(RELEASE_DIR)/template.yaml --build-dir $(@D)

$(EMULATOR): | $(MISSING_UV)
	$(UV) venv --quiet --clear --python $(PYTHON_313) .tools/emulator
	$(UV) pip install --quiet --python .tools/emulator ministack==1.5.33 aws-sam-translator==1.115.0 cryptography==51.0.1

# Debian's Python can lack venv's pip, and other Pythons their own.
$(LOCAL_UV):
	$(PYTHON) -m pip install --quiet --target .tools/uv uv || \
		{ $(PYTHON) -m venv .tools/uv && .tools/uv/bin/pip install --quiet uv; }

# uv does not see a version that pyenv has installed but not selected.
$(LAMBDA_PYTHON): | $(MISSING_UV)
	$(UV) venv --quiet --seed --python $(PYTHON_313) .tools/lambda

oidc-provider: $(OIDC_PROVIDER)

# The sign-in tests' provider needs a newer Python and an older Authlib than the project has.
$(OIDC_PROVIDER): | $(MISSING_UV)
	$(UV) venv --quiet --clear --python $(PYTHON_313) .tools/oidc
	$(UV) pip install --quiet --python .tools/oidc oidc-provider-mock==0.4.8 authlib==1.9.12
