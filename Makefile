PREFIX ?= $(HOME)/.local
PROFILE ?= release
TARGET := $(or $(CARGO_TARGET_DIR),target)
BUILT := $(TARGET)/$(patsubst dev,debug,$(PROFILE))
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
DIST := agentic-dart-$(VERSION)-$(shell uname -s)-$(shell uname -m)

# Compiling DuckDB takes about 35 minutes on two cores, so link the ready-built library when it can be had.
ifndef DUCKDB_LIB_DIR
DUCKDB_LIB_DIR := $(shell scripts/fetch-duckdb)
endif
ifeq ($(DUCKDB_LIB_DIR),)
$(warning The ready-built DuckDB could not be had, so it will be compiled. That takes about 35 minutes.)
FLAGS := --locked --workspace
else
FLAGS := --locked --workspace --no-default-features
export DUCKDB_LIB_DIR
endif

# `cargo fmt` does not follow a `mod` inside a macro, so rustfmt is given every file by name.
RUSTFMT = find benchmarks crates examples fuzz tests -name target -prune -o -name '*.rs' -print0 | xargs -0 rustfmt --edition 2024

.PHONY: demo test examples fmt lint doc generated install dist

# Gives a profile's binaries the library at the place where they look for it.
$(TARGET)/lib/agentic-dart: FORCE
	@mkdir -p "$(@D)"
	@$(if $(DUCKDB_LIB_DIR),ln -sfn "$(abspath $(DUCKDB_LIB_DIR))" "$@")

FORCE:

WITH_LIBRARY = LD_LIBRARY_PATH="$(DUCKDB_LIB_DIR)" DYLD_FALLBACK_LIBRARY_PATH="$(DUCKDB_LIB_DIR)"

demo: $(TARGET)/lib/agentic-dart
	cargo build $(FLAGS) --bins
	"$(TARGET)/debug/dart-agent" analyze --case self-evaluation/case-01
	"$(TARGET)/debug/dart-audit" trace F-001
	"$(TARGET)/debug/dart-audit" verify

test: $(TARGET)/lib/agentic-dart
	$(WITH_LIBRARY) cargo test $(FLAGS) $(TESTS)

examples:
	cargo build $(FLAGS) --examples
	$(WITH_LIBRARY) examples/run "$(TARGET)/debug/examples"

fmt:
	$(RUSTFMT)

lint: doc
	$(RUSTFMT) --check
	cargo clippy $(FLAGS) --all-targets --features dart-fuzz/fuzz -- --deny warnings
	python3 -B scripts/module_cycles.py

doc:
	RUSTDOCFLAGS="--deny warnings" cargo doc $(FLAGS) --no-deps

# Rewrites the synthetic evidence, the reference pages and the schemas.
generated: $(TARGET)/lib/agentic-dart
	cargo build $(FLAGS) --bins --example case_studies
	"$(TARGET)/debug/examples/case_studies" case-studies/self-evaluation
	REWRITE_GENERATED=1 $(WITH_LIBRARY) cargo test $(FLAGS) --test cli generated

install:
	cargo build $(FLAGS) --profile $(PROFILE) --bins
	install -d "$(PREFIX)/bin"
	install "$(BUILT)/dart-agent" "$(BUILT)/dart-audit" "$(PREFIX)/bin"
ifneq ($(DUCKDB_LIB_DIR),)
	install -d "$(PREFIX)/lib/agentic-dart"
	install -m 644 "$(DUCKDB_LIB_DIR)"/libduckdb.* "$(PREFIX)/lib/agentic-dart"
endif

dist:
	rm -rf "$(TARGET)/dist"
	$(MAKE) install PREFIX="$(TARGET)/dist/$(DIST)"
	cp -R README.md CHANGELOG.md LICENSE docs examples playbooks "$(TARGET)/dist/$(DIST)"
	mkdir -p dist
	tar -czf "dist/$(DIST).tar.gz" -C "$(TARGET)/dist" "$(DIST)"
	@echo "Wrote dist/$(DIST).tar.gz"
