# `sam build` runs this. The libraries that open files ship with this function, so that no other function carries them.

build-DocumentsFunction:
	python3.13 -m pip install --quiet --no-compile --no-deps --only-binary :all: \
		--platform manylinux2014_x86_64 --platform manylinux_2_28_x86_64 \
		--target "$(ARTIFACTS_DIR)" --requirement requirements.txt
	cp app.py "$(ARTIFACTS_DIR)"
	find "$(ARTIFACTS_DIR)" -name __pycache__ -prune -exec rm -r {} +
	python3.13 -m compileall -q -j 0 -s "$(ARTIFACTS_DIR)" -p /var/task --invalidation-mode unchecked-hash "$(ARTIFACTS_DIR)"
