# Builds and runs tickproof's fixtures with nothing but make, sh and a C11 compiler:
#
#     make CC=xlc CFLAGS=-qlanglvl=extc1x LIBS=/path/to/libyours.a
#
# Then bring results/ back into this folder on a machine that has tickproof, and run `tickproof judge` on it.
# `make build` and `sh run.sh` are the two halves. After changing CC or CFLAGS, `make clean`.
.POSIX:
.SUFFIXES:
.PHONY: run build clean @APIS@

CC = cc
CFLAGS =
LDFLAGS =
# The library under test and all that it needs, in link order. @DEFAULT@
LIBS =
APIS = @APIS@
# A command that runs each fixture, such as a memory checker.
RUNNER =
# Whole seconds that one case may take.
TIMEOUT = @TIMEOUT@

run: build
	APIS='$(APIS)' RUNNER='$(RUNNER)' TIMEOUT='$(TIMEOUT)' sh run.sh

build: made/supervise $(APIS)

clean:
	rm -rf made work

made/supervise: supervise.c
	@mkdir -p made
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ supervise.c
