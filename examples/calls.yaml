# A workload of your own, with a build step:
#   mitibench run examples/calls.yaml -c plain: -c retpoline:cflags=-mindirect-branch=thunk
title: Calls through a function pointer
needs:
  cc: gcc
version: cc -dumpfullversion -dumpversion
sizes:
  smoke: {with: {calls: 100000}}
  normal: {with: {calls: 20000000}}
  full: {with: {calls: 1000000000}}
build: |
  cat >calls.c <<'END'
  #include <stdio.h>
  #include <stdlib.h>
  static long next(long count) { return count + 1; }
  int main(int argc, char **argv) {
      long (*volatile step)(long) = next;
      long count = 0;
      for (long left = atol(argv[argc - 1]); left > 0; left--)
          count = step(count);
      printf("made %ld calls\n", count);
  }
  END
  cc $CFLAGS -o calls calls.c
command: exec "$BUILD/calls" "$calls"
check: grep -qx "made $calls calls" "$OUTPUT"
metric: {work: calls, unit: calls/s}
