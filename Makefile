# make           build the four libraries into build/lib
# make demo      build, and run an example on the best device
# make test      build, lint, and run every test
# make lint      rustfmt, clippy, ruff and mypy
# make headers   regenerate include/af/c from the Rust exports
#
# What a target lacks, it installs under build/.

BUILD := build
VENV := $(BUILD)/venv
PYTHON ?= python3
CARGO ?= cargo
CARGO_TARGET_DIR ?= $(CURDIR)/target
CMAKE ?= $(or $(shell command -v cmake),$(VENV)/bin/cmake)
CBINDGEN_VERSION := 0.29.4
CBINDGEN := $(BUILD)/cbindgen-$(CBINDGEN_VERSION)/bin/cbindgen

# Runs of make in one tree take turns at whatever they both write.
exclusively = $(if $(shell command -v flock),flock $(BUILD)/$(1).lock)
require = $(if $(shell command -v $(firstword $(1))),,$(error $(firstword $(1)) was not found: $(2)))

# Both are expanded only when a recipe runs, which is after the wheel is installed.
NVRTC_FOLDER = $(shell find $(CURDIR)/$(VENV) -name 'libnvrtc.so.*' -exec dirname {} \; -quit 2>/dev/null)
WITH_NVRTC = $(if $(NVRTC_FOLDER),LD_LIBRARY_PATH="$${LD_LIBRARY_PATH:+$$LD_LIBRARY_PATH:}$(NVRTC_FOLDER)")
NVIDIA_DRIVER := $(wildcard /dev/nvidiactl /proc/driver/nvidia/version /usr/lib/wsl/lib/libcuda.so.1)

.PHONY: all compilers demo test lint headers check-headers generated-headers clean
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

all: compilers $(BUILD)/cmake/Makefile
	@$(call exclusively,cmake) $(CMAKE) --build $(BUILD)/cmake --parallel 4

compilers:
	$(call require,$(CARGO),install Rust from https://rustup.rs)
	$(call require,$(CC),install a C compiler (apt install gcc, or dnf install gcc))
	$(call require,$(CXX),install a C++ compiler (apt install g++, or dnf install gcc-c++))
	@mkdir -p $(BUILD)

$(BUILD)/cmake/Makefile: | $(if $(filter $(VENV)/%,$(CMAKE)),$(VENV)/cmake.installed)
	$(call exclusively,cmake) $(CMAKE) -S . -B $(@D) -G "Unix Makefiles" -DCMAKE_BUILD_TYPE=Release \
	    -DCMAKE_TARGET_MESSAGES=OFF -DFERROFIRE_CARGO="$$(command -v $(CARGO))" \
	    -DFERROFIRE_CARGO_TARGET_DIR="$(CARGO_TARGET_DIR)" -DFERROFIRE_LIBRARY_DIR="$(CURDIR)/$(BUILD)/lib"

$(VENV)/%.installed: tools/requirements/%.txt | compilers
	$(call require,$(PYTHON),install Python 3 (apt install python3, or dnf install python3))
	@$(call exclusively,venv) $(PYTHON) tools/provide packages $< $(VENV)
	@touch $@

demo: all $(if $(NVIDIA_DRIVER),$(VENV)/nvrtc.installed)
	$(CC) -O2 -Wall -Wextra -Werror -Iinclude examples/option_pricing.c -o $(BUILD)/option_pricing \
	    -L$(BUILD)/lib -Wl,-rpath,'$$ORIGIN/lib' -laf -lm
	@$(WITH_NVRTC) $(BUILD)/option_pricing

test: export POCL_CACHE_DIR ?= $(CURDIR)/$(BUILD)/pocl-cache
test: all lint check-headers $(VENV)/test.installed $(VENV)/nvrtc.installed
	@$(PYTHON) tools/provide system
	$(WITH_NVRTC) $(CARGO) test --release --workspace
	AF_CPU_SIMD=avx2 $(CARGO) test --release -p ferrofire-cpu
	AF_CPU_SIMD=baseline $(CARGO) test --release -p ferrofire-cpu
	$(WITH_NVRTC) $(VENV)/bin/pytest --numprocesses auto --maxprocesses 8

lint: compilers $(VENV)/test.installed
	@$(CARGO) fmt --version >/dev/null 2>&1 && $(CARGO) clippy --version >/dev/null 2>&1 \
	    || { echo "Installing rustfmt and clippy"; rustup component add rustfmt clippy; }
	$(CARGO) fmt --all --check
	$(CARGO) clippy --workspace --all-targets -- -D warnings
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy

$(CBINDGEN): | compilers
	@echo "Installing cbindgen $(CBINDGEN_VERSION) into $(dir $(@D))"
	$(CARGO) install --quiet --locked --debug --root $(dir $(@D)) cbindgen@$(CBINDGEN_VERSION)

# One module, one header: cbindgen is given a module's text alone, and only names the types of the others.
generated-headers: $(CBINDGEN)
	@rm -rf $(BUILD)/headers && mkdir -p $(BUILD)/headers
	@for module in $(filter-out %/mod.rs,$(wildcard src/capi/src/af/*)); do \
	    cat $$(find $$module -name '*.rs' | LC_ALL=C sort) | sed -E -f cmake/c-types.sed >$(BUILD)/module.rs; \
	    $(CBINDGEN) --quiet --config cbindgen.toml $(BUILD)/module.rs \
	        --output $(BUILD)/headers/$$(basename $$module .rs).h || exit; \
	done

headers: generated-headers
	rm -rf include/af/c && cp -R $(BUILD)/headers include/af/c

check-headers: generated-headers
	@diff -ru include/af/c $(BUILD)/headers || { echo "include/af/c is out of date: run 'make headers'"; exit 1; }

clean:
	rm -rf $(BUILD)/cmake $(BUILD)/lib $(BUILD)/headers $(BUILD)/option_pricing
	$(CARGO) clean
