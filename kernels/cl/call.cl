  {  // One call; calls.cl explains the macros.
#if defined(PROBE_LOADS_HALVES)
    __global const half* const x = PROBE_IN(half, PROBE_X_AT);
#elif defined(PROBE_X)
    const PROBE_X x = PROBE_IN(PROBE_X, PROBE_X_AT)[i];
#endif
#ifdef PROBE_Y
    const PROBE_Y y = PROBE_IN(PROBE_Y, PROBE_Y_AT)[i];
#endif
#ifdef PROBE_Z
    const PROBE_Z z = PROBE_IN(PROBE_Z, PROBE_Z_AT)[i];
#endif
#ifdef PROBE_SECOND
    PROBE_SECOND second = PROBE_OUT(PROBE_SECOND, PROBE_SECOND_AT)[i];
#endif
#ifdef PROBE_STORES_HALVES
    __global half* const result = PROBE_OUT(half, PROBE_RESULT_AT);
    PROBE_CALL;
#else
    PROBE_OUT(PROBE_RESULT, PROBE_RESULT_AT)[i] = PROBE_CALL;
#endif
#ifdef PROBE_SECOND
    PROBE_OUT(PROBE_SECOND, PROBE_SECOND_AT)[i] = second;
#endif
  }
