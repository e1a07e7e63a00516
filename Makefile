# make          builds everything into build/ and installs nothing
# make run      starts the daemon; ARGS='--port 9000' passes it flags
# make test     runs every test; CORPUS=FOLDER adds those that need sample models
# make bench    measures against llvmpipe; ARGS='level.glb' adds a model
# make lint     runs the formatters' checks and the linters

BUILD ?= build
CFLAGS ?= -O2 -g
JOBS := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# Contraction would fuse a multiply and an add on some CPUs, and change pixels.
flags = -std=c11 -D_GNU_SOURCE -I. -pthread -ffp-contract=off -fno-math-errno \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror) $(sanitize)
sanitize = $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
libraries = -ljansson -lpng -ljpeg -ldeflate -larchive -lsqlite3 -lsodium -lxxhash -lepoxy -lm
link = $(CC) $(CFLAGS) $(sanitize) -pthread $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(libraries)

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

x86_only := render/soft/kernel_avx2.c render/soft/kernel_avx512.c
not_for_this_cpu := $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),,$(x86_only))
importer := $(call sources,engine/importer)
map_maker := $(call sources,engine/bundled/maker)
core := $(filter-out $(not_for_this_cpu) $(importer) $(map_maker),$(call sources,render engine api))
test_support := $(call sources,tests/support)
unit_tests := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(call sources,tests/unit))

# Flags for single files, by pattern. The linter needs them too.
flags_for = $(if $(filter render/soft/kernel_%,$(1)),-fwrapv -fno-strict-aliasing -funswitch-loops -Wno-psabi) \
	$(if $(filter %_avx2.c,$(1)),-mavx2) \
	$(if $(filter %_avx512.c,$(1)),-mavx512f -mavx512bw -mavx512dq -mavx512vl) \
	$(if $(filter engine/%,$(1)),-frounding-math) -DBUILD_FOLDER='"$(BUILD)"'

.PHONY: all run test bench lint format clean unit-tests
.SECONDARY:
.DELETE_ON_ERROR:

all: $(addprefix $(BUILD)/,refshot refshot-remote refshotd refshot-import)

$(BUILD)/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(flags) $(call flags_for,$<) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Files that the assembler embeds.
$(call objects,render/gl/shaders.c): $(wildcard render/gl/shaders/*)
$(call objects,tests/bench/peer_state.c): tests/bench/peer.glsl
$(call objects,api/about.c): api/openapi.json
$(call objects,api/dashboard.c): $(BUILD)/web.tar
$(call objects,api/database.c): api/schema.sql
$(call objects,clients/cli/reports.c): clients/cli/report.css
$(call objects,engine/bundled/bundled.c): $(patsubst %,$(BUILD)/maps/%.tar,field town dungeon cutscene rooms)
$(call objects,engine/bundled/maker/tiles/ink.c): engine/bundled/maker/tiles/sprites.txt
$(call objects,engine/bundled/maker/tiles/tile_rooms.c): engine/bundled/maker/tiles/rooms.json
$(call objects,engine/room/catalog.c): engine/room/objects.tsv

# The library holds the maps, so their maker takes what it needs of it piece by piece.
$(BUILD)/map-maker: $(call objects,$(map_maker) engine/algebra.c engine/input/archive.c \
		engine/input/files.c engine/input/disk.c engine/input/encoding.c render/codecs/png_write.c \
		render/support/error.c render/support/memory.c)
	@$(link)

$(BUILD)/maps/%.tar: $(BUILD)/map-maker
	@mkdir -p $(@D)
	@echo "  MAP $*"
	@$< $* $@

# The folders are prerequisites too, so that removing a file packs the rest again.
$(BUILD)/web.tar: $(shell find clients/web)
	@mkdir -p $(@D)
	@echo "  TAR clients/web"
	@tar -c -f $@ -C clients/web --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=a=rX .

$(BUILD)/librefshot.a: $(call objects,$(core))
	@$(RM) $@
	@$(AR) qcs $@ $^

$(BUILD)/refshotd: $(call objects,$(call sources,server)) $(BUILD)/librefshot.a
	@$(link) -lmicrohttpd

$(BUILD)/refshot: $(call objects,$(patsubst %,clients/cli/%.c,main flags console diff)) \
		$(BUILD)/librefshot.a
	@$(link)

$(BUILD)/refshot-remote: $(call objects,$(call sources,clients/cli)) $(BUILD)/librefshot.a
	@$(link) -lcurl

$(BUILD)/refshot-import: $(call objects,$(importer)) $(BUILD)/librefshot.a
	@$(link) -lassimp

$(BUILD)/bench: $(call objects,$(call sources,tests/bench) $(test_support)) $(BUILD)/librefshot.a
	@$(link) -lcurl

$(BUILD)/tests/%: $(call objects,tests/unit/%.c $(test_support)) $(BUILD)/librefshot.a
	@mkdir -p $(@D)
	@$(link) -lcmocka

node_modules: package-lock.json
	@npm ci --no-audit --no-fund && touch $@

run:
	@deploy/install-packages build
	@$(MAKE) --no-print-directory $(JOBS) all
	@$(BUILD)/refshotd $(ARGS)

unit-tests: $(unit_tests)
	@status=0; for test in $^; do $$test || status=1; done; exit $$status

test:
	@deploy/install-packages build test
	@$(MAKE) --no-print-directory $(JOBS) all $(unit_tests) node_modules
	@$(MAKE) --no-print-directory unit-tests
	@BUILD=$(BUILD) SANITIZE=$(SANITIZE) node --test tests/*/*.test.js
	@$(BUILD)/refshot check tests/pictures/suite.json --output $(BUILD)/pictures

bench:
	@deploy/install-packages build test
	@$(MAKE) --no-print-directory $(JOBS) all $(BUILD)/bench node_modules
	@$(BUILD)/bench $(ARGS)
	@for script in tests/bench/*.bench.js; do BUILD=$(BUILD) node $$script || exit; done

c_files = $(shell find render engine api server clients tests -name '*.[ch]')
tidy/%: %
	@clang-tidy --quiet $< -- $(filter-out -frounding-math,$(flags) $(call flags_for,$<)) -fno-caret-diagnostics

lint:
	@deploy/install-packages build test lint
	clang-format --dry-run --Werror $(c_files)
	shellcheck .ci/run deploy/install-packages
	@$(MAKE) --no-print-directory node_modules
	npx eslint --max-warnings 0 .
	npx tsc
	@$(MAKE) --no-print-directory $(JOBS) --keep-going \
		$(addprefix tidy/,$(filter-out $(not_for_this_cpu),$(filter %.c,$(c_files))))

format:
	@clang-format -i $(c_files)

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
