# make           build the libraries into build/lib
# make first     build, and run the README's program
# make demo      build, and run an example on the best device
# make test      build, lint, and run every test
# make quick     build, and run the tests that need only the CPU backend and a minute or two
# make lint      rustfmt, clippy, the C++ compiler's warnings, ruff and mypy
# make bench     time every workload beside its peers; BACKEND=cuda for a GPU
# make install   into PREFIX (/usr/local) and LIBDIR (lib), under DESTDIR. With no GPU, libafopencl needs OPENCL=ON
# make packages  make deb, rpm, tarball and wheel, for glibc 2.28 or later, in build/packages. On macOS, make pkg
# make docs      the manual as a site, in build/site
# make dist      a source tarball that builds with no network, in build/packages
# make headers   regenerate include/af/c from the Rust exports
# make notices   regenerate the licences of the crates that are linked in
#
# What a target lacks, it installs under build/. platforms.mk has the targets for other systems.

BUILD := build
VENV := $(BUILD)/venv
PYTHON ?= python3
CARGO ?= cargo
CARGO_TARGET_DIR ?= $(CURDIR)/target
CMAKE ?= $(or $(shell command -v cmake),$(VENV)/bin/cmake)
CPACK = $(dir $(CMAKE))cpack
PREFIX ?= /usr/local
LIBDIR ?= lib
BACKEND ?= cpu
SOURCES = ferrofire-$(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
PYTEST := $(VENV)/bin/pytest --numprocesses auto --maxprocesses 8 --dist worksteal
CBINDGEN_VERSION := 0.29.4
CBINDGEN := $(BUILD)/cbindgen-$(CBINDGEN_VERSION)/bin/cbindgen

# Runs of make in one tree take turns at whatever they both write.
exclusively = $(if $(shell command -v flock),flock $(BUILD)/$(1).lock)
require = $(if $(shell command -v $(firstword $(1))),,$(error $(firstword $(1)) was not found: $(2)))

# Both are expanded only when a recipe runs, which is after the wheel is installed.
NVRTC_FOLDER = $(shell find $(CURDIR)/$(VENV) -name 'libnvrtc.so.*' -exec dirname {} \; -quit 2>/dev/null)
WITH_NVRTC = $(if $(NVRTC_FOLDER),LD_LIBRARY_PATH="$${LD_LIBRARY_PATH:+$$LD_LIBRARY_PATH:}$(NVRTC_FOLDER)")
NVIDIA_DRIVER := $(wildcard /dev/nvidiactl /proc/driver/nvidia/version /usr/lib/wsl/lib/libcuda.so.1)
GPU := $(NVIDIA_DRIVER) $(wildcard /dev/dri/renderD* /dev/kfd /dev/dxg /System/Library/Frameworks/OpenCL.framework)
OPENCL ?= $(if $(strip $(GPU) $(DESTDIR)),ON,OFF)

.PHONY: all compilers first demo trial-wheel rust-tutorial test quick lint bench install packages portable deb rpm tarball wheel pkg dist docs
.PHONY: headers check-headers generated-headers notices clean
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

configure = @$(call exclusively,cmake) $(CMAKE) --log-level=WARNING $(BUILD)/cmake $(1) >/dev/null
# package,CMake's folder,CPack's generator,folder of the libraries,suffix
package = @$(CMAKE) --log-level=WARNING $(1) -DCMAKE_INSTALL_PREFIX=/usr -DFERROFIRE_PACKAGE=$(2) -DFERROFIRE_LIBDIR=$(3) \
    -DFERROFIRE_INSTALL_OPENCL=ON $(if $(MAINTAINER),-DFERROFIRE_MAINTAINER="$(MAINTAINER)") >/dev/null \
    && $(CPACK) --config $(1)/CPackConfig.cmake -B $(1)/packages \
    && mkdir -p $(BUILD)/packages && mv $(1)/packages/*.$(4) $(BUILD)/packages
conda = $(call require,micromamba,see https://mamba.readthedocs.io)micromamba create --yes --quiet --channel conda-forge --prefix $@ $(1)

# CMake reads CFLAGS, CXXFLAGS and LDFLAGS only once, and CPPFLAGS never. Cargo reads RUSTFLAGS itself.
all: compilers $(BUILD)/cmake/Makefile
	$(if $(CPPFLAGS)$(CFLAGS)$(CXXFLAGS)$(LDFLAGS),$(call configure,-DCMAKE_C_FLAGS="$(CPPFLAGS) $(CFLAGS)" \
	    -DCMAKE_CXX_FLAGS="$(CPPFLAGS) $(CXXFLAGS)" -DCMAKE_SHARED_LINKER_FLAGS="$(LDFLAGS)"))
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

first: all $(if $(NVIDIA_DRIVER),$(VENV)/nvrtc.installed)
	@$(CXX) -O2 -Iinclude examples/first.cpp -o $(BUILD)/first -L$(BUILD)/lib -Wl,-rpath,$(CURDIR)/$(BUILD)/lib -laf
	@$(WITH_NVRTC) $(BUILD)/first

demo: all $(if $(NVIDIA_DRIVER),$(VENV)/nvrtc.installed)
	$(CC) -O2 -Wall -Wextra -Werror -Iinclude examples/option_pricing.c -o $(BUILD)/option_pricing \
	    -L$(BUILD)/lib -Wl,-rpath,$(CURDIR)/$(BUILD)/lib -laf -lm
	@$(WITH_NVRTC) $(BUILD)/option_pricing

# Each cargo test names the whole workspace: one crate alone gets other features, and is compiled again.
test: export POCL_CACHE_DIR ?= $(CURDIR)/$(BUILD)/pocl-cache
test: all lint check-headers trial-wheel $(VENV)/test.installed $(VENV)/nvrtc.installed
	@$(PYTHON) tools/provide system
	$(WITH_NVRTC) $(CARGO) test --release --workspace
	AF_CPU_SIMD=avx2 $(WITH_NVRTC) $(CARGO) test --release --workspace --lib
	AF_CPU_SIMD=baseline $(WITH_NVRTC) $(CARGO) test --release --workspace --lib
	$(WITH_NVRTC) $(PYTEST) -m 'not lengthy'
	POCL_EXTRA_BUILD_FLAGS= $(WITH_NVRTC) $(PYTEST) -m lengthy

quick: all $(VENV)/test.installed
	$(CARGO) test --package ferrofire-core
	$(PYTEST) -k 'not (opencl or cuda or narrower or install or manual)'

lint: compilers $(VENV)/test.installed
	@$(CARGO) fmt --version >/dev/null 2>&1 && $(CARGO) clippy --version >/dev/null 2>&1 \
	    || { echo "Installing rustfmt and clippy"; rustup component add rustfmt clippy; }
	$(CARGO) fmt --all --check
	rustfmt --edition 2024 --check fuzz/*.rs
	$(CARGO) clippy --workspace --all-targets -- -D warnings
	$(CXX) -std=c++17 -fsyntax-only -Wall -Wextra -Werror -DAFDLL -Iinclude src/cpp/*.cpp
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy

PAGES := $(BUILD)/pages
docs: all $(VENV)/test.installed $(VENV)/docs.installed
	@$(PYTHON) tools/provide system
	rm -rf $(PAGES) $(BUILD)/site && mkdir -p $(PAGES)/tools
	cp -R README.md CHANGELOG.md LICENSE docs examples $(PAGES) && cp tools/README.md $(PAGES)/tools
	mv $(PAGES)/docs/contents.rst $(PAGES)/index.rst
	$(VENV)/bin/python tools/reference $(BUILD)/lib/libafcpu.so.3 $(PAGES)/reference
	$(VENV)/bin/sphinx-build --quiet --fail-on-warning --conf-dir docs -D exclude_patterns=README.md $(PAGES) $(BUILD)/site

# The tutorials are run on a wheel.
trial-wheel: all $(VENV)/cmake.installed
	CARGO_TARGET_DIR="$(CARGO_TARGET_DIR)" $(VENV)/bin/pip wheel . --quiet --no-deps --wheel-dir $(BUILD)/trial -Cbuild-dir=$(BUILD)/trial/cmake

rust-tutorial: trial-wheel $(VENV)/test.installed
	FERROFIRE_RUST_TUTORIAL=1 $(VENV)/bin/pytest tests/test_manual.py -k rust

MEASURED = $(BUILD)/lib/libaf$(BACKEND).so.3 $(if $(filter cpu,$(BACKEND)),,--gpu)
bench: all $(VENV)/test.installed $(VENV)/$(if $(filter cpu,$(BACKEND)),peers,gpu-peers).installed
	$(VENV)/bin/python tools/yardstick $(MEASURED)
	$(VENV)/bin/python tools/yardstick $(MEASURED) --suite breadth
	$(WITH_NVRTC) $(VENV)/bin/python tools/race $(MEASURED)
	$(CC) -O2 -Wall -Wextra -Werror tools/overhead.c -ldl -lm -o $(BUILD)/overhead
	$(WITH_NVRTC) $(BUILD)/overhead $(BUILD)/lib/libaf$(BACKEND).so.3

# Under sudo it only copies what was built, since root seldom has Rust.
install: $(if $(and $(SUDO_USER),$(wildcard $(BUILD)/lib/libaf.so)),,all)
	$(call configure,-DCMAKE_INSTALL_PREFIX="$(PREFIX)" -DFERROFIRE_PACKAGE=TGZ -DFERROFIRE_LIBDIR="$(LIBDIR)" \
	    -DFERROFIRE_INSTALL_OPENCL=$(OPENCL))
	$(if $(filter OFF,$(OPENCL)),@echo "Leaving out libafopencl. OPENCL=ON installs it even where there is no GPU.")
	DESTDIR="$(DESTDIR)" $(CMAKE) --install $(BUILD)/cmake

needs_deb = $(foreach tool,dpkg-architecture file,$(call require,$(tool),install it (apt install dpkg-dev file)))
needs_rpm = $(call require,rpmbuild,install it (apt install rpm, or dnf install rpm-build))
# A missing tool stops the build before anything is compiled.
$(if $(filter packages deb,$(MAKECMDGOALS)),$(strip $(needs_deb)))
$(if $(filter packages rpm old-linux,$(MAKECMDGOALS)),$(needs_rpm))

MACHINE := $(shell uname -m)
CONDA_SYSTEM := linux-$(if $(filter x86_64,$(MACHINE)),64,$(MACHINE))
PORTABLE := $(BUILD)/portable
export FERROFIRE_OLD_LINUX := $(CURDIR)/$(BUILD)/old-linux
$(FERROFIRE_OLD_LINUX):
	$(call conda,gxx_impl_$(CONDA_SYSTEM)=9.5 sysroot_$(CONDA_SYSTEM)=2.28)
	@# It would put this folder on the search path of whatever is linked.
	rm $@/lib/gcc/*/*/specs

portable: compilers $(BUILD)/cmake/Makefile | $(FERROFIRE_OLD_LINUX)
	$(CMAKE) --log-level=WARNING -S . -B $(PORTABLE) --toolchain cmake/toolchains/old-linux.cmake \
	    -DFERROFIRE_CARGO_TARGET_DIR="$(CARGO_TARGET_DIR)"
	$(CMAKE) --build $(PORTABLE) --parallel 4
	$(PYTHON) tools/abi-check $(PORTABLE)/lib --portable

packages: deb rpm tarball wheel

deb: portable
	$(call package,$(PORTABLE),DEB,lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH),deb)

rpm: portable
	$(call package,$(PORTABLE),RPM,lib64,rpm)

tarball: portable
	$(call package,$(PORTABLE),TGZ,lib,tar.gz)

wheel: portable $(VENV)/cmake.installed
	CARGO_TARGET_DIR="$(CARGO_TARGET_DIR)" $(VENV)/bin/pip wheel . --quiet --no-deps --wheel-dir $(BUILD)/packages \
	    -Cbuild-dir=$(BUILD)/wheel -Cwheel.tags=py3-none-manylinux_2_28_$(MACHINE) \
	    -Ccmake.toolchain-file=$(CURDIR)/cmake/toolchains/old-linux.cmake

pkg: all
	$(call package,$(BUILD)/cmake,productbuild,lib,pkg)

dist: compilers
	$(call require,git,install it (apt install git, or dnf install git))
	rm -rf $(BUILD)/$(SOURCES) && mkdir -p $(BUILD)/$(SOURCES)/.cargo $(BUILD)/packages
	git archive HEAD | tar -x -C $(BUILD)/$(SOURCES)
	cd $(BUILD)/$(SOURCES) && $(CARGO) vendor --locked --quiet --respect-source-config
	cp packaging/vendored.toml $(BUILD)/$(SOURCES)/.cargo/config.toml
	tar -czf $(BUILD)/packages/$(SOURCES)-source.tar.gz -C $(BUILD) $(SOURCES) && rm -r $(BUILD)/$(SOURCES)

notices:
	$(PYTHON) tools/notices >packaging/THIRD-PARTY-NOTICES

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
	rm -rf $(BUILD)/cmake $(PORTABLE) $(BUILD)/wheel $(BUILD)/site $(BUILD)/lib $(BUILD)/packages $(BUILD)/headers $(BUILD)/option_pricing
	$(CARGO) clean

include platforms.mk
