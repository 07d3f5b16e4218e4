# `sam build` runs this. SAM's own Python builder ships no bytecode, so every cold start would compile.

# The template's architecture. Another one serves only to try the build on a machine of that kind.
LAYER_CPU ?= x86_64
LIBRARIES = $(ARTIFACTS_DIR)/python

build-CoreLayer:
	python3.13 -m pip install --quiet --no-compile --no-deps --only-binary :all: \
		--platform manylinux2014_$(LAYER_CPU) --platform manylinux_2_28_$(LAYER_CPU) \
		--target "$(LIBRARIES)" --requirement requirements.txt
	cp -R kyb "$(LIBRARIES)"
	$(if $(wildcard policy.toml),cp policy.toml "$(ARTIFACTS_DIR)")
	find "$(LIBRARIES)" -name __pycache__ -prune -exec rm -r {} +
	python3.13 -m compileall -q -j 0 -s "$(ARTIFACTS_DIR)" -p /opt --invalidation-mode unchecked-hash "$(LIBRARIES)"
