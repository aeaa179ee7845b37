// The structs of the struct probes.
#ifndef STRUCTS_H
#define STRUCTS_H
#include "real.h"

typedef struct {
  char tag;
  float3 position;
  short count;
} Padded;

typedef struct __attribute__((packed)) {
  char tag;
  float4 vector;
} Packed;

typedef struct {
  char flag;
  real3 far;
  Padded inner[2];
  short last __attribute__((aligned(32)));
  real weight;
} Nested;
#endif
