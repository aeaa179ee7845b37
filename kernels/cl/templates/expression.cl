// The kernel of `clgauge check --expr`. Each work-item has one combination of the variables.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef $WITH_DOUBLES expr_result_type;
#else
typedef $WITHOUT_DOUBLES expr_result_type;
#endif
#if $USES_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

__kernel void expr($PARAMETERS__global expr_result_type* expr_results) {
$VARIABLES#line 1 "--expr"
  const $DECLARED expr_result = ($EXPRESSION
  );
  expr_results[get_global_id(0)] = $STORED;
}
