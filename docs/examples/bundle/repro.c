/* Reproduces a fault of an OpenCL driver; REPORT.md describes it. Written by clgauge.
 *
 *   cc -std=c99 repro.c -o repro -lOpenCL -lm && ./repro [PART OF A DEVICE'S OR PLATFORM'S NAME]
 *
 * Exit status: 1 while the fault is there, 0 once it is fixed, 125 if this could not run. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIXED = 0, FAULT = 1, COULD_NOT_RUN = 125 };
enum symptom { WRONG_VALUE, BUILD_FAILS, BUILDS, LAUNCH_FAILS, CRASHES, HANGS };
enum passing { BY_VALUE, GLOBAL, CONSTANT, LOCAL };
enum origin { SOURCE, BINARY, SPIRV };
struct argument { const char *name; enum passing passing; size_t size; const unsigned char *bytes; };
/* Values are bit patterns. `kind` is 'f' for floating, 'i' for signed and 'u' for unsigned. */
struct range { cl_ulong low, high; };
struct check {
  const char *label; int argument; size_t offset; char kind; int size;
  cl_ulong expected; int ranges; struct range permitted[8];
};

static const enum symptom symptom = WRONG_VALUE;
static const enum origin origin = SOURCE;
static const unsigned seconds_allowed = 120, seconds_once_compiled = 0;
static const char device_name[] = "pthread-haswell-AMD EPYC";
static const char platform_name[] = "Portable Computing Language";
static const char options[] = "";
static const char load_options[] = "";
static const char kernel_name[] = "probe_cos_float2";
static const char source[] =
    "__kernel void probe_cos_float2(__global float* results, __global const float* xs) {\n"
    "  const size_t i = get_global_id(0);\n"
    "  const float2 x = ((__global const float2*)xs)[i];\n"
    "  ((__global float2*)results)[i] = (cos(x));\n"
    "}\n";
static const size_t global_size[] = {1}, local_size[] = {1};
static const unsigned char bytes_1[] = {
    0x00, 0x00, 0x80, 0x8f, 0x00, 0x00, 0x80, 0xd1,};
static const struct argument arguments[] = {
    {"results", GLOBAL, 8, NULL},
    {"xs", GLOBAL, 8, bytes_1},
    {0}};
static const char *const inputs[] = {
    "x = {-0x1p-96 (-1.2621775e-29), -0x1p+36 (-68719480000)}",
    NULL};
static const struct check checks[] = {
    {"lane 0 of cos(x)", 0, 0, 'f', 4, 0x3f800000ULL, 1, {{0x3f7ffffcULL, 0x3f800001ULL}}},
    {0}};

/* Nothing below is particular to this fault. */
#define COUNT(array) (sizeof array / sizeof *array)

static void need(cl_int status, const char *call, int ending) {
  if (status == CL_SUCCESS) return;
  printf("%s returned %d\n", call, status);
  exit(ending);
}

static cl_device_id find_device(const char *part) {
  cl_platform_id platforms[64];
  cl_device_id devices[64], found = NULL, any = NULL;
  cl_uint platform_count = 0, count = 0, total = 0, p, d;
  char name[1024], platform[1024];
  clGetPlatformIDs(64, platforms, &platform_count);
  for (p = 0; p < platform_count && p < 64; p++) {
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count) != CL_SUCCESS) continue;
    clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, NULL);
    for (d = 0; d < count && d < 64; d++, total++) {
      clGetDeviceInfo(any = devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      if (part ? strstr(name, part) || strstr(platform, part) : strstr(name, device_name) && strstr(platform, platform_name))
        found = found ? found : any;
    }
  }
  if (!found && !part && total == 1) found = any;
  if (!found) {
    printf("none of %u devices is named %s; give part of a name as the argument\n", total, part ? part : device_name);
    exit(COULD_NOT_RUN);
  }
  clGetDeviceInfo(found, CL_DEVICE_NAME, sizeof name, name, NULL);
  clGetDeviceInfo(found, CL_DRIVER_VERSION, sizeof platform, platform, NULL);
  printf("device:    %s, driver %s\noptions:   %s\n", name, platform, options);
  return found;
}

static cl_program create_program(cl_context context, cl_device_id device) {
  const char *text = source;
  cl_int status;
  cl_program program;
  if (origin == SOURCE) {
    program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
  } else {
    FILE *file = fopen("program.bin", "rb");
    size_t size;
    unsigned char *image;
    need(!file || fseek(file, 0, SEEK_END), "opening program.bin", COULD_NOT_RUN);
    image = malloc(size = (size_t)ftell(file));
    rewind(file);
    need(fread(image, 1, size, file) != size, "reading program.bin", COULD_NOT_RUN);
    program = clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&image, NULL, &status);
  }
  need(status, "creating the program", symptom == BUILD_FAILS ? FAULT : COULD_NOT_RUN);
  return program;
}

/* Buffers without initial bytes are filled with `poison`, so that an unwritten result shows. */
static void launch(cl_context context, cl_device_id device, cl_program program, int poison, unsigned char **results) {
  const int ending = symptom == LAUNCH_FAILS ? FAULT : COULD_NOT_RUN;
  cl_mem buffers[COUNT(arguments)] = {0};
  cl_int status;
  cl_uint i;
  cl_kernel kernel;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  need(status, "clCreateCommandQueue", COULD_NOT_RUN);
  kernel = clCreateKernel(program, kernel_name, &status);
  need(status, "clCreateKernel", ending);
  for (i = 0; arguments[i].name; i++) {
    const struct argument *argument = &arguments[i];
    if (argument->passing == BY_VALUE || argument->passing == LOCAL) {
      need(clSetKernelArg(kernel, i, argument->size, argument->bytes), "clSetKernelArg", ending);
      continue;
    }
    need(posix_memalign((void **)&results[i], 64, argument->size), "posix_memalign", COULD_NOT_RUN);
    memset(results[i], poison, argument->size);
    if (argument->bytes) memcpy(results[i], argument->bytes, argument->size);
    buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, argument->size, results[i], &status);
    need(status, "clCreateBuffer", COULD_NOT_RUN);
    need(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "clSetKernelArg", ending);
  }
  need(clEnqueueNDRangeKernel(queue, kernel, COUNT(global_size), NULL, global_size, local_size, 0, NULL, NULL), "clEnqueueNDRangeKernel", ending);
  need(clFinish(queue), "clFinish", ending);
  for (i = 0; arguments[i].name; i++) {
    if (buffers[i]) need(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, arguments[i].size, results[i], 0, NULL, NULL), "clEnqueueReadBuffer", ending);
  }
}

/* From the bits, so that no floating-point mode of this process can change a value. */
static long double number(const struct check *check, cl_ulong bits) {
  const int width = 8 * check->size, fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
  const int negative = check->kind != 'u' && (bits >> (width - 1) & 1);
  cl_ulong fraction;
  int exponent, top;
  long double magnitude;
  if (check->kind != 'f') return negative ? bits - ldexpl(1, width) : bits;
  top = (1 << (width - 1 - fraction_bits)) - 1;
  exponent = (int)(bits >> fraction_bits) & top;
  fraction = bits & (((cl_ulong)1 << fraction_bits) - 1);
  magnitude = exponent == top ? (fraction ? NAN : INFINITY)
      : ldexpl(fraction + (exponent ? ldexpl(1, fraction_bits) : 0), (exponent ? exponent : 1) - top / 2 - fraction_bits);
  return negative ? -magnitude : magnitude;
}

static void print(const struct check *check, cl_ulong bits) {
  if (check->kind == 'f') printf("%.*Lg (%a)", check->size == 8 ? 17 : 9, number(check, bits), (double)number(check, bits));
  else printf("%.0Lf (0x%llx)", number(check, bits), (unsigned long long)bits);
}

/* -0 is below +0. */
static int in_order(long double a, long double b) { return a < b || (a == b && !signbit(a) <= !signbit(b)); }

static int is_permitted(const struct check *check, cl_ulong bits) {
  const long double got = number(check, bits);
  int i;
  for (i = 0; i < check->ranges; i++) {
    const long double low = number(check, check->permitted[i].low), high = number(check, check->permitted[i].high);
    if (isnan(low) ? isnan(got) : in_order(low, got) && in_order(got, high)) return 1;
  }
  return 0;
}

static int is_wrong(const struct check *check, unsigned char *results[2][COUNT(arguments)]) {
  const cl_ulong ones = 0x0101010101010101ULL >> (64 - 8 * check->size);
  cl_ulong got[2] = {0, 0};
  int i, unwritten, wrong;
  for (i = 0; i < 2; i++) memcpy(&got[i], results[i][check->argument] + check->offset, (size_t)check->size);
  unwritten = got[0] == 0xa5 * ones && got[1] == 0x5a * ones;
  wrong = unwritten || !is_permitted(check, got[0]) || !is_permitted(check, got[1]);
  printf("\n%s\nexpected:  ", check->label);
  print(check, check->expected);
  printf("\npermitted: ");
  for (i = 0; i < check->ranges; i++) {
    if (i) printf(", or ");
    print(check, check->permitted[i].low);
    if (check->permitted[i].high == check->permitted[i].low) continue;
    printf(" to ");
    print(check, check->permitted[i].high);
  }
  printf("\nactual:    ");
  print(check, got[is_permitted(check, got[0])]);
  printf(unwritten ? "  WRONG: never written\n" : wrong ? "  WRONG\n" : "  right\n");
  return wrong;
}

static int run(const char *part) {
  static char log[65536];
  unsigned char *results[2][COUNT(arguments)];
  cl_int status;
  int i, wrong = 0;
  cl_program program;
  cl_device_id device = find_device(part);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  need(status, "clCreateContext", COULD_NOT_RUN);
  for (i = 0; inputs[i]; i++) printf("input:     %s\n", inputs[i]);
  program = create_program(context, device);
  status = clBuildProgram(program, 1, &device, load_options, NULL, NULL);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
  if (status != CL_SUCCESS) printf("clBuildProgram returned %d:\n%s\n", status, log);
  if (symptom == BUILDS) {
    cl_device_fp_config config = 0;
    clGetDeviceInfo(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof config, &config, NULL);
    return status == CL_SUCCESS && !(config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  }
  if (status != CL_SUCCESS) return symptom == BUILD_FAILS ? FAULT : COULD_NOT_RUN;
  launch(context, device, program, 0xa5, results[0]);
  if (seconds_once_compiled) {
    printf("\nOne launch has ended. The next needs no compiling, and gets %u s.\n", seconds_once_compiled);
    alarm(seconds_once_compiled);
  }
  launch(context, device, program, 0x5a, results[1]);
  for (i = 0; checks[i].label; i++) wrong |= is_wrong(&checks[i], results);
  return wrong;
}

/* The driver runs in a child, so that a crash or a hang still gives an exit status. */
int main(int argc, char **argv) {
  int status = 0;
  pid_t child;
  setvbuf(stdout, NULL, _IONBF, 0);
  /* A cached program would hide a change to the driver. */
  setenv("POCL_KERNEL_CACHE", "0", 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  setenv("NEO_CACHE_PERSISTENT", "0", 1);
  setenv("AMD_COMGR_CACHE", "0", 1);
  child = fork();
  if (child == 0) {
    alarm(seconds_allowed);
    _exit(run(argc > 1 ? argv[1] : NULL));
  }
  if (child < 0 || waitpid(child, &status, 0) < 0) return COULD_NOT_RUN;
  if (WIFSIGNALED(status)) printf("\nthe process ended with signal %d (%s)\n", WTERMSIG(status), strsignal(WTERMSIG(status)));
  if (WIFSIGNALED(status) || (WEXITSTATUS(status) > FAULT && WEXITSTATUS(status) != COULD_NOT_RUN)) status = symptom == CRASHES || symptom == HANGS ? FAULT : COULD_NOT_RUN;
  else status = WEXITSTATUS(status);
  printf("\n%s\n", status == FAULT ? "The fault is present." : status == FIXED ? "The fault is not present." : "Could not run.");
  return status;
}
