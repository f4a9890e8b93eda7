# Builds and runs tickproof's fixtures with nothing but POSIX's tools and a C11 compiler:
#
#     make CC=xlc CFLAGS=-qlanglvl=extc1x LIBS=/path/to/libyours.a
#
# Then bring results/ back into this folder on a machine that has tickproof, and run `tickproof judge` on it.
# `make build` and `sh run.sh` are the two halves.
.POSIX:
.SUFFIXES:
.PHONY: run build begin clean @APIS@

CC = cc
CFLAGS =
LDFLAGS =
NM = nm
# The library under test and all that it needs, in link order. @DEFAULT@
LIBS =
APIS = @APIS@
# A command that runs each fixture, such as a memory checker or an emulator.
RUNNER =
# With an emulator: the compiler for the machine on which make runs.
LOCAL_CC = $(CC) $(CFLAGS) $(LDFLAGS)
# The whole seconds and the MiB that one case may take.
TIMEOUT = @TIMEOUT@
MEMORY = @MEMORY@

run: build
	APIS='$(APIS)' RUNNER='$(RUNNER)' TIMEOUT='$(TIMEOUT)' MEMORY='$(MEMORY)' sh run.sh

build: made/supervise $(APIS)

# Everything depends on this, and so is built every time: make cannot know which headers and flags have changed.
begin:
	@. ./common.sh && begin_build $(APIS)

clean:
	@. ./common.sh && claim_made && rm -rf made

made/supervise: begin
	$(LOCAL_CC) -o $@ supervise.c
