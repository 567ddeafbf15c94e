# make windows   link the DLLs and their zip with MinGW, and test them under Wine
# make arm       build for 64-bit Arm Linux, and test under qemu
# make macos     link the dylibs for Apple's processors with zig, and check their exports
# make old-linux install the rpms into a root with glibc 2.28, and run a program there
# make drivers   test on Intel's and Mesa's OpenCL, under Oclgrind, and at the limits of small GPUs
#
# They run on Debian or Ubuntu for x86-64, and need micromamba. EVERY=10 replays a tenth of the recorded cases.

.PHONY: windows check-windows arm macos old-linux drivers intel mesa oclgrind small-gpus

EVERY ?= 1
CROSS := $(CURDIR)/$(BUILD)/cross
JOBS := $(shell getconf _NPROCESSORS_ONLN)
CTEST = $(dir $(CMAKE))ctest
REPLAY = tools/replay --known tests_c/known-differences.txt --show
debian = @$(PYTHON) tools/provide debian $(1)

# Cargo builds each target's standard library from source, which takes a nightly flag.
RUST_SOURCE := $(CURDIR)/$(BUILD)/rust-src
windows check-windows arm macos: export RUSTC_BOOTSTRAP = 1
windows check-windows arm macos: export __CARGO_TESTS_ONLY_SRC_ROOT = $(RUST_SOURCE)/lib/rustlib/src/rust/library
$(RUST_SOURCE):
	$(call conda,--no-deps rust-src=$(shell rustc --version | cut -d' ' -f2))

# cross,toolchain,more options for Cargo
define cross
$(CMAKE) --log-level=WARNING -S . -B $(CROSS)/$(1) --toolchain cmake/toolchains/$(1).cmake \
    -DFERROFIRE_CARGO_TARGET_DIR=$(CROSS)/cargo -DFERROFIRE_CARGO_OPTIONS='-Zbuild-std$(if $(2),;$(2))'
$(CMAKE) --build $(CROSS)/$(1) --parallel $(JOBS)
endef

define run_programs
$(CMAKE) --log-level=WARNING -S tests_c -B $(CROSS)/$(1)-programs --toolchain $(CURDIR)/cmake/toolchains/$(1).cmake \
    -DArrayFire_DIR=$(CROSS)/$(1)
$(CMAKE) --build $(CROSS)/$(1)-programs --parallel $(JOBS)
$(CTEST) --test-dir $(CROSS)/$(1)-programs --parallel $(JOBS) --output-on-failure
endef

# A Python for another system: foreign_python,conda's name for it,pip's,where packages go
define foreign_python
$(call conda,--platform $(1) python=3.11)
$(VENV)/bin/pip install --quiet --only-binary :all: --python-version 3.11 --platform $(2) --target $@/$(3) numpy==1.26.4
endef

$(CROSS)/windows-python: | $(VENV)/test.installed
	$(call foreign_python,win-64,win_amd64,Lib/site-packages)

$(CROSS)/arm-python: | $(VENV)/test.installed
	$(call foreign_python,linux-aarch64,manylinux2014_aarch64,lib/python3.11/site-packages)

check-windows: | $(RUST_SOURCE)
	$(CARGO) check --package ferrofire-capi -Zbuild-std --target x86_64-pc-windows-msvc

windows: export WINEPREFIX = $(CROSS)/wine
windows: export WINEPATH = $(CROSS)/windows/lib
windows: export WINEDEBUG = -all
windows: export LC_ALL = C.UTF-8
windows: $(BUILD)/cmake/Makefile | $(RUST_SOURCE) $(CROSS)/windows-python
	$(call debian,g++-mingw-w64-x86-64-posix wine wine64 clang)
	$(PYTHON) tools/decorated-names
	$(call cross,windows)
	$(call package,$(CROSS)/windows,ZIP,lib,zip)
	wineboot --init
	x86_64-w64-mingw32-gcc-posix -shared -Wall -Wextra -Werror tests_c/windows/bcryptprimitives.c \
	    -o $(WINEPREFIX)/drive_c/windows/system32/bcryptprimitives.dll
	$(call run_programs,windows)
	@# Under Wine, Python does not start if its output is a file.
	bash -o pipefail -c 'wine $(CROSS)/windows-python/python.exe $(REPLAY) $(CROSS)/windows/lib/af.dll --every $(EVERY) </dev/null 2>&1 | cat'

arm: QEMU = qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu
arm: $(BUILD)/cmake/Makefile | $(RUST_SOURCE) $(CROSS)/arm-python
	$(call debian,g++-aarch64-linux-gnu qemu-user)
	$(call cross,arm)
	$(call run_programs,arm)
	$(QEMU) $(CROSS)/arm-python/bin/python3 $(REPLAY) $(CROSS)/arm/lib/libaf.so.3 --every $(EVERY) --jobs $(JOBS)

$(CROSS)/zig:
	$(call conda,zig=0.15)

macos: export PATH := $(CROSS)/zig/bin:$(PATH)
macos: $(BUILD)/cmake/Makefile | $(RUST_SOURCE) $(CROSS)/zig
	$(call debian,llvm)
	$(call cross,macos,--no-default-features)
	$(PYTHON) tools/dylib-check $(CROSS)/macos/lib

$(CROSS)/old-runtimes:
	$(call conda,--no-deps libstdcxx-ng=8.5 libgcc-ng=8.5 ocl-icd)

old-linux: rpm | $(CROSS)/old-runtimes
	$(call debian,busybox-static)
	$(if $(filter 0,$(shell id -u)),,sudo) $(PYTHON) tools/rpm-check $(BUILD)/packages $(FERROFIRE_OLD_LINUX) $(CROSS)/old-runtimes

drivers: intel mesa oclgrind small-gpus

intel: all $(VENV)/test.installed $(VENV)/intel.installed
	OCL_ICD_VENDORS=$(CURDIR)/$(VENV)/lib/libintelocl.so \
	    $(VENV)/bin/python $(REPLAY) $(BUILD)/lib/libafoneapi.so.3 --every $(EVERY) --jobs $(JOBS)

mesa: all $(VENV)/test.installed
	$(call debian,mesa-opencl-icd)
	OCL_ICD_VENDORS=libRusticlOpenCL.so.1 RUSTICL_ENABLE=llvmpipe LP_CL=1 AF_OPENCL_F64=0 \
	    $(VENV)/bin/python tools/every-kernel $(BUILD)/lib/libaf.so.3

oclgrind: all $(VENV)/test.installed
	$(call debian,oclgrind)
	$(VENV)/bin/python tools/every-kernel $(BUILD)/lib/libaf.so.3 --oclgrind

small-gpus: all $(VENV)/test.installed
	@$(PYTHON) tools/provide system
	$(VENV)/bin/python tools/every-kernel $(BUILD)/lib/libaf.so.3 --small-gpus
