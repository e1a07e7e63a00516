# make          builds everything into build/ and installs nothing
# make run      starts the daemon; ARGS='--port 9000' passes it flags
# make test     runs every test; CORPUS=FOLDER adds those that need sample models,
#               and TESTS='tests/http/api.test.js' chooses among those in JavaScript
# make install  takes PREFIX and DESTDIR; make deb builds a Debian package instead
# make bench    measures against llvmpipe; ARGS='level.glb' adds a model; bench-debian-13 against a newer one
# make fuzz     runs each fuzzer briefly; ARGS=-max_total_time=600 for ten minutes each
# make portability  compares the bytes from six builds; ARGS='level.glb' or CORPUS adds models
# make lint     runs the formatters' checks and the linters

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
TESTS ?= tests/*/*.test.js
# Debian's, which sees the packages that are installed for it.
PYTHON ?= /usr/bin/python3
FUZZ_CFLAGS ?= -O1 -g1
JOBS := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# Contraction would fuse a multiply and an add on some CPUs, and change pixels.
flags = -std=c11 -D_GNU_SOURCE -I. -pthread -ffp-contract=off -fno-math-errno \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror) $(sanitize)
# The check of virtual calls needs system calls that the importer's sandbox refuses.
cxx_flags = -std=c++17 -I. -Wall -Wextra -Wno-missing-field-initializers $(if $(WERROR),-Werror) $(sanitize) \
	$(if $(SANITIZE),-fno-sanitize=vptr)
sanitize = $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
libraries = -ljansson -lpng -ljpeg -ldeflate -larchive -lsqlite3 -lsodium -lnettle -lxxhash -lutf8proc -lepoxy -lm
link = $(CC) $(CFLAGS) $(sanitize) -pthread $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) -Wl,--as-needed $(libraries)

sources = $(sort $(shell find $(1) -name '*.c' -o -name '*.cpp' 2>/dev/null))
objects = $(patsubst %,$(BUILD)/objects/%.o,$(basename $(1)))

x86_only := render/soft/kernel_avx2.c render/soft/kernel_avx512.c
not_for_this_cpu := $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),,$(x86_only))
importer := $(call sources,engine/tools/importer)
map_maker := $(call sources,engine/tools/map-maker)
core := $(filter-out $(not_for_this_cpu) $(importer) $(map_maker),$(call sources,render engine api))
test_support := $(call sources,tests/support)
unit_tests := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(call sources,tests/unit))

unswitch := $(if $(SANITIZE)$(findstring clang,$(shell $(CC) --version 2>/dev/null)),,-funswitch-loops)
# Flags for single files, by pattern. The linter needs them too.
flags_for = $(if $(filter render/soft/kernel_%,$(1)),-fwrapv -fno-strict-aliasing -Wno-psabi $(unswitch)) \
	$(if $(filter %_avx2.c,$(1)),-mavx2 -mbmi -mbmi2) \
	$(if $(filter %_avx512.c,$(1)),-mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2) \
	$(if $(filter engine/%,$(1)),-frounding-math) \
	$(if $(filter engine/kinds/scene/% render/image/codecs/% render/gl/batch.c tests/bench/request.c,$(1)),-ftree-vectorize -fno-trapping-math) -DBUILD_FOLDER='"$(BUILD)"'

.PHONY: all run test bench bench-debian-13 fuzz portability install uninstall deb lint lint-recipes lacks-micromamba format clean run-scripts run-postgres run-python run-pictures
.SECONDARY:
.DELETE_ON_ERROR:

programs := refshot refshotd refshot-import
all: $(addprefix $(BUILD)/,$(programs))

$(BUILD)/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(flags) $(call flags_for,$<) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Two libraries have no interface for C.
$(BUILD)/objects/%.o: %.cpp Makefile
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(CXX) $(cxx_flags) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Files that the assembler embeds.
$(call objects,render/gl/shaders.c): $(wildcard render/gl/shaders/*)
$(call objects,tests/bench/peer_state.c): tests/bench/peer.glsl
$(call objects,api/routes/openapi.c): api/openapi.json
$(call objects,api/routes/dashboard.c): $(BUILD)/web.tar
$(call objects,api/store/sqlite/sqlite.c): api/store/sqlite/schema.sql
$(call objects,api/store/postgres/postgres.c): api/store/postgres/schema.sql
$(call objects,clients/cli/reports/html.c): clients/cli/reports/report.css clients/cli/reports/report.js
$(call objects,engine/bundled/bundled.c): $(patsubst %,$(BUILD)/maps/%.tar,field town dungeon cutscene rooms) \
	$(BUILD)/maps/lighthouse.gs
$(call objects,engine/tools/map-maker/tiles/ink.c): engine/tools/map-maker/tiles/sprites.txt
$(call objects,engine/tools/map-maker/tiles/tile_rooms.c): engine/tools/map-maker/tiles/rooms.json
$(call objects,engine/kinds/room/catalog.c): engine/kinds/room/objects.tsv

# The library holds the maps, so their maker takes what it needs of it piece by piece.
$(BUILD)/map-maker: $(call objects,$(map_maker) engine/model/algebra.c \
		engine/kinds/dump/export/writer.c render/gs/local_memory.c \
		$(call sources,engine/input) \
		$(patsubst %,render/image/codecs/%.c,png_write png_rows deflate repeats huffman) \
		$(call sources,render/support))
	@$(link)

$(BUILD)/maps/%: $(BUILD)/map-maker
	@mkdir -p $(@D)
	@echo "  MAP $*"
	@$(EMULATOR) $< $(basename $*) $@

# The folders are prerequisites too, so that removing a file packs the rest again.
$(BUILD)/web.tar: $(shell find clients/web)
	@mkdir -p $(@D)
	@echo "  TAR clients/web"
	@tar -c -f $@ -C clients/web --exclude='*.d.ts' --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=a=rX .

$(BUILD)/librefshot.a: $(call objects,$(core))
$(BUILD)/librefshot.a $(BUILD)/libclient.a:
	@$(RM) $@
	@$(AR) qcs $@ $^

$(BUILD)/refshotd: $(call objects,$(call sources,server)) $(BUILD)/librefshot.a
	@$(link) -lmicrohttpd

# The client links these folders and no others.
$(BUILD)/libclient.a: $(call objects,$(call sources,render/support render/image engine/input))
$(BUILD)/refshot: $(call objects,$(call sources,clients/cli)) $(BUILD)/libclient.a
	@$(link)

importer_libraries := -lassimp -ldraco -lmeshoptimizer -lwebp -lstb -lsquish -lseccomp -lstdc++
$(BUILD)/refshot-import: $(call objects,$(importer)) $(BUILD)/librefshot.a
	@$(link) $(importer_libraries)

$(BUILD)/bench-dump: $(call objects,tests/bench/dumps/main.c) $(BUILD)/librefshot.a
	@$(link)

$(BUILD)/bench: $(call objects,$(wildcard tests/bench/*.c) $(test_support)) $(BUILD)/librefshot.a
	@$(link) -lcurl

$(BUILD)/tests/%: $(call objects,tests/unit/%.c $(test_support)) $(BUILD)/librefshot.a
	@mkdir -p $(@D)
	@$(link) -lcmocka

$(BUILD)/tests/sandbox_test: libraries += -lseccomp
$(BUILD)/tests/sandbox_test: $(call objects,engine/tools/importer/sandbox.c) | $(BUILD)/tests/refshot-import
$(BUILD)/tests/refshot-import: $(BUILD)/refshot-import
	@mkdir -p $(@D)
	@ln -sf ../refshot-import $@

$(BUILD)/hashes: $(call objects,tests/portability/hashes.c $(test_support)) $(BUILD)/librefshot.a
	@$(link)

$(BUILD)/fuzz/%: $(call objects,tests/fuzz/%.c) $(BUILD)/librefshot.a
	@mkdir -p $(@D)
	@$(link) -fsanitize=fuzzer

$(BUILD)/fuzz/model: libraries += $(patsubst %,-Xlinker --wrap=%,malloc calloc realloc reallocarray free) \
	$(filter-out -lassimp -lseccomp,$(importer_libraries))
$(BUILD)/fuzz/model: $(call objects,$(filter-out %/host.c %/main.c %/sandbox.c engine/tools/importer/assimp/%,$(importer)))

node_modules: package-lock.json
	@npm ci --no-audit --no-fund && touch $@

# Programs that Debian lacks come from conda-forge. Without micromamba, what needs them is skipped.
TOOLS ?= build-tools
micromamba = $(shell command -v micromamba)
packages_of_linters := actionlint check-jsonschema
packages_of_s3 := minio-server
$(TOOLS)/%:
	@micromamba create -q -y -p '$(abspath $@)' -c conda-forge $(packages_of_$*)

lacks-micromamba:
	@echo 'Skipped: what needs programs from conda-forge, as micromamba is not installed.'

run:
	@deploy/install-packages build
	@$(MAKE) --no-print-directory $(JOBS) all
	@$(BUILD)/refshotd $(ARGS)

# In their own folders, so that the pages' links hold.
manual = README.md $(wildcard docs/*.md docs/images/* clients/recorder/* deploy/*.yml deploy/nginx*.conf)

# The programs find each other side by side, so they share a folder and two are linked to.
install: all
	install -D -t '$(DESTDIR)$(PREFIX)/lib/refshot' $(addprefix $(BUILD)/,$(programs))
	install -d '$(DESTDIR)$(PREFIX)/bin'
	ln -sf ../lib/refshot/refshot ../lib/refshot/refshotd '$(DESTDIR)$(PREFIX)/bin'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include' clients/recorder/refshot_recorder.h
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' deploy/man/refshot.1
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man8' deploy/man/refshotd.8
	for file in $(manual); do install -D -m 644 $$file '$(DESTDIR)$(PREFIX)/share/doc/refshot/'$$file || exit; done
	install -d '$(DESTDIR)$(PREFIX)/lib/systemd/system'
	sed 's|/usr/bin/|$(PREFIX)/bin/|' deploy/refshotd.service >'$(DESTDIR)$(PREFIX)/lib/systemd/system/refshotd.service'

uninstall:
	cd '$(DESTDIR)$(PREFIX)' && $(RM) -r lib/refshot bin/refshot bin/refshotd include/refshot_recorder.h share/doc/refshot \
		share/man/man1/refshot.1 share/man/man8/refshotd.8 lib/systemd/system/refshotd.service

deb:
	@deploy/install-packages build package
	@$(MAKE) --no-print-directory $(JOBS) all
	@deploy/make-deb $(BUILD)

run-test/%: $(BUILD)/tests/%
	@$<

run-scripts:
	@BUILD=$(BUILD) SANITIZE=$(SANITIZE) node --test --test-concurrency=$(shell nproc) $(TESTS)

# The store's tests again, on PostgreSQL, with S3 if there is a server for that.
store_tests = $(filter $(wildcard $(TESTS)),$(patsubst %,tests/%.test.js,http/browsing http/faults http/uploads \
	client/builds client/git client/histories client/store))
run-postgres:
	@$(if $(store_tests),STORE=postgres BUILD=$(BUILD) SANITIZE=$(SANITIZE) node --test $(store_tests))

run-python:
	@PATH='$(abspath $(BUILD))':"$$PATH" PYTHONPATH='$(CURDIR)/clients/python/src' PYTHONDONTWRITEBYTECODE=1 \
		$(PYTHON) -m pytest -q -p no:cacheprovider tests/python

run-pictures:
	@$(BUILD)/refshot check tests/pictures/suite.json --output $(BUILD)/pictures

test:
	@deploy/install-packages build test
	@$(MAKE) --no-print-directory $(JOBS) all $(unit_tests) node_modules $(if $(micromamba),$(TOOLS)/s3)
	@$(MAKE) --no-print-directory $(JOBS) --keep-going --output-sync=line \
		run-scripts run-postgres $(if $(SANITIZE),,run-python) $(patsubst $(BUILD)/tests/%,run-test/%,$(unit_tests)) run-pictures

bench_models := small-city/scene.gltf zdm2/zdm2.glb house-scene/house.glb
bench_arguments = $(ARGS) $(if $(CORPUS),$(addprefix $(CORPUS)/models/,$(bench_models)))
in_debian_13 := build-portability/debian-13
bench:
	@deploy/install-packages build test proxy database bench
	@$(MAKE) --no-print-directory $(JOBS) all $(BUILD)/bench $(BUILD)/bench-dump node_modules
	@$(BUILD)/bench $(bench_arguments)
	@for script in tests/bench/*.bench.js; do BUILD=$(BUILD) node $$script || exit; done

# The same race with a newer llvmpipe.
bench-debian-13:
	@deploy/install-packages portability
	@tests/portability/in-debian-13 deploy/install-packages build
	@tests/portability/in-debian-13 make -s $(JOBS) BUILD=$(in_debian_13) all $(in_debian_13)/bench
	@for section in cpu request; do tests/portability/in-debian-13 $(in_debian_13)/bench --section $$section $(bench_arguments) || exit; done

# What a target finds is left in build-fuzz/, and its corpus is kept there for the next run.
fuzzers := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
fuzz:
	@deploy/install-packages build test fuzz
	@$(MAKE) --no-print-directory node_modules
	@node tests/fuzz/seeds.js build-fuzz/corpus
	@$(MAKE) --no-print-directory $(JOBS) --keep-going BUILD=build-fuzz CC=clang CXX=clang++ CFLAGS='$(FUZZ_CFLAGS)' \
		SANITIZE=fuzzer-no-link,address,undefined $(addprefix run-fuzzer/,$(fuzzers))

run-fuzzer/%: $(BUILD)/fuzz/%
	@FUZZ_ROM=$(BUILD)/corpus/base.sfc FUZZ_DATA=$(BUILD)/data-$* $< -artifact_prefix=$(BUILD)/$*- \
		-timeout=60 -rss_limit_mb=6000 -max_len=16384 $(or $(ARGS),-seed=1 -runs=500) \
		$(BUILD)/corpus/$* 2>$(BUILD)/$*.log || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "  $*: $$(tail -n 1 $(BUILD)/$*.log)"

portability:
	@deploy/install-packages build portability
	@tests/portability/run $(ARGS)

c_files = $(shell find render engine api server clients tests -name '*.[ch]' -o -name '*.def' -o -name '*.cpp')
# The analyser's own limit, 225000, takes five times as long.
TIDY_NODES ?= 10000
tidy/%: %
	@clang-tidy --quiet $< -- $(filter-out -frounding-math,$(flags) $(call flags_for,$<)) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)

tidy/%.cpp: %.cpp
	@clang-tidy --quiet $< -- $(cxx_flags) -fno-caret-diagnostics

lint:
	@deploy/install-packages build test lint
	clang-format --dry-run --Werror $(c_files)
	shellcheck .ci/run deploy/install-packages deploy/ci-install deploy/make-deb deploy/debian/post* deploy/debian/prerm tests/portability/run tests/portability/in-debian-13
	x86_64-w64-mingw32-gcc -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror -o /dev/null -S clients/recorder/example.c
	@$(MAKE) --no-print-directory node_modules
	npx eslint --max-warnings 0 .
	npx tsc
	@$(MAKE) --no-print-directory $(if $(micromamba),lint-recipes,lacks-micromamba)
	$(PYTHON) -m flake8 clients/python tests/python
	$(PYTHON) -m mypy --config-file clients/python/pyproject.toml --cache-dir $(BUILD)/mypy clients/python/src
	@$(MAKE) --no-print-directory $(JOBS) --keep-going \
		$(addprefix tidy/,$(filter-out $(not_for_this_cpu),$(filter-out %.h %.def,$(c_files))))

lint-recipes: $(TOOLS)/linters
	$</bin/actionlint deploy/github-actions.yml
	$</bin/check-jsonschema --builtin-schema vendor.gitlab-ci deploy/gitlab-ci.yml

format:
	@clang-format -i $(c_files)

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
