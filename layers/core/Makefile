# `sam build` runs this. SAM's own Python builder ships no bytecode, so every cold start would compile.

LIBRARIES = $(ARTIFACTS_DIR)/python

build-CoreLayer:
	python3.13 -m pip install --quiet --no-compile --no-deps --only-binary :all: \
		--platform manylinux2014_x86_64 --platform manylinux_2_28_x86_64 \
		--target "$(LIBRARIES)" --requirement requirements.txt
	cp -R kyb "$(LIBRARIES)"
	$(if $(wildcard policy.toml),cp policy.toml "$(ARTIFACTS_DIR)")
	$(if $(wildcard countries.toml),cp countries.toml "$(ARTIFACTS_DIR)")
	find "$(LIBRARIES)" -name __pycache__ -prune -exec rm -r {} +
	python3.13 -m compileall -q -j 0 -s "$(ARTIFACTS_DIR)" -p /opt --invalidation-mode unchecked-hash "$(LIBRARIES)"
