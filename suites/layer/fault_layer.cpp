// An OpenCL loader layer that plants faults in a real driver. PLANTED_FAULTS holds them as JSON:
//   "replace":  [[TEXT, NEW], ...]    rewrites program sources
//   "only_device": TEXT               but only for devices whose name holds TEXT
//   "drop_option": TEXT               removes that text from build options
//   "add_option": TEXT                appends to them
//   "board":    true                  acts as an OpenCL 1.0 FPGA board: it has no compiler, takes a
//                                     source as a binary, and aborts at a later call or an
//                                     unaligned transfer; it lists each load in the file `loads`
//   "device":   {"QUERY": VALUE}      answers clGetDeviceInfo; QUERY is the number, in decimal. A
//                                     planted CL_DEVICE_MAX_MEM_ALLOC_SIZE is enforced
//   "platform": NAME                  renames the platform
//   "build":    {"if": TEXT, "do": ACTION}   for programs whose source or options hold TEXT
//   "launch":   {"if": TEXT, "do": ACTION}   for kernels whose name holds TEXT
//   "fail":     {"call": TEXT, "nth": N}     calls whose name holds TEXT run out of memory; with
//                                     `nth`, only that one of each process. Every call is listed in
//                                     the file `api-calls`, and those that failed in `api-errors`
//   "late_writes": true               aborts if the source of a write is changed or freed before
//                                     its thread waits, as a driver may read it until then
//   "flush_host": true                leaves the calling thread flushing subnormals
// ACTION is "crash", "hang", "crawl" (for 3 s), "error", "nothing", "crash in company" (of other
// kernels), "crash once" (it leaves a file named `once`), "wait for go" (until there is a file of
// that name) or "time the second" (from the second call on, time passes as if it hung).
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <thread>
#include <vector>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace {

using nlohmann::json;

const cl_icd_dispatch* driver = nullptr;
cl_icd_dispatch layer;

const json& faults() {
  static const json parsed = json::parse(std::getenv("PLANTED_FAULTS"));
  return parsed;
}

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

// The file is for hasty_clock.cpp.
[[noreturn]] void hang() {
  while (true) {
    usleep(200000);
    std::ofstream("hung", std::ios::app) << '.';
  }
}

// The status to return in place of calling the driver, if any.
std::optional<cl_int> misbehave(const char* step, const std::string& subject, cl_int error) {
  if (!faults().contains(step) || !subject.contains(faults()[step]["if"].get<std::string>()))
    return std::nullopt;
  const std::string action = faults()[step]["do"];
  const bool in_company = subject.find("__kernel") != subject.rfind("__kernel");
  const bool first_time = action == "crash once" && std::filesystem::create_directory("once");
  if (action == "crash" || first_time || (action == "crash in company" && in_company)) {
    std::cerr << "planted last words \xff\x1b[2J\n";
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  if (action == "hang") hang();
  // Its first launch has harmless inputs.
  if (static std::atomic<int> calls = 0; action == "time the second" && ++calls == 2)
    std::thread(hang).detach();
  while (action == "wait for go" && !std::filesystem::exists("go")) usleep(10000);
  if (action == "crawl") sleep(3);
  if (action == "error") return error;
  return action == "nothing" ? std::optional(CL_SUCCESS) : std::nullopt;
}

template <class Query, class Object>
std::string text_of(Query query, Object object, cl_uint name) {
  std::size_t size = 0;
  query(object, name, 0, nullptr, &size);
  std::string text(size, '\0');
  query(object, name, size, text.data(), nullptr);
  return text;
}

cl_int answer(const void* value, std::size_t size, std::size_t room, void* out,
              std::size_t* size_out) {
  if (size_out != nullptr) *size_out = size;
  if (out == nullptr) return CL_SUCCESS;
  if (room < size) return CL_INVALID_VALUE;
  std::memcpy(out, value, size);
  return CL_SUCCESS;
}

json planted_answer(cl_device_info name) {
  return faults().value("device", json::object()).value(std::to_string(name), json());
}

cl_mem create_small_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                           cl_int* status) {
  if (size <= planted_answer(CL_DEVICE_MAX_MEM_ALLOC_SIZE).get<std::size_t>())
    return driver->clCreateBuffer(context, flags, size, host, status);
  *status = CL_INVALID_BUFFER_SIZE;
  return nullptr;
}

cl_int get_device_info(cl_device_id device, cl_device_info name, std::size_t room, void* out,
                       std::size_t* size_out) {
  const json planted = planted_answer(name);
  if (planted.is_null()) return driver->clGetDeviceInfo(device, name, room, out, size_out);
  if (planted.is_string()) {
    const std::string text = planted;
    return answer(text.c_str(), text.size() + 1, room, out, size_out);
  }
  const cl_bitfield bits = planted;
  return answer(&bits, room == sizeof(cl_uint) ? room : sizeof bits, room, out, size_out);
}

cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room,
                         void* out, std::size_t* size_out) {
  constexpr std::string_view kOldest = "OpenCL 1.0 ";
  if (name == CL_PLATFORM_VERSION && faults().contains("board"))
    return answer(kOldest.data(), kOldest.size() + 1, room, out, size_out);
  if (name != CL_PLATFORM_NAME || !faults().contains("platform"))
    return driver->clGetPlatformInfo(platform, name, room, out, size_out);
  const std::string text = faults()["platform"];
  return answer(text.c_str(), text.size() + 1, room, out, size_out);
}

cl_program create_rewritten(cl_context context, std::string source, cl_int* status) {
  cl_device_id device = nullptr;
  driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(void*), static_cast<void*>(&device),
                           nullptr);
  if (text_of(driver->clGetDeviceInfo, device, CL_DEVICE_NAME)
          .contains(faults().value("only_device", ""))) {
    for (const json& change : faults().value("replace", json::array()))
      replace_all(source, change[0], change[1]);
  }
  const char* text = source.c_str();
  return driver->clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_program create_program(cl_context context, cl_uint /*count*/, const char** strings,
                          const std::size_t* lengths, cl_int* status) {
  if (!faults().contains("board"))
    return create_rewritten(
        context, lengths != nullptr ? std::string(strings[0], lengths[0]) : strings[0], status);
  *status = CL_COMPILER_NOT_AVAILABLE;
  return nullptr;
}

cl_program load_board_image(cl_context context, cl_uint /*count*/, const cl_device_id* /*devices*/,
                            const std::size_t* lengths, const unsigned char** images,
                            cl_int* /*each*/, cl_int* status) {
  std::ofstream("loads", std::ios::app) << lengths[0] << '\n';
  return create_rewritten(context, {images[0], images[0] + lengths[0]}, status);
}

void require_aligned(const void* host) {
  if (reinterpret_cast<std::uintptr_t>(host) % 64 != 0) std::abort();
}

template <class Result, class... Arguments>
void forbid(Result (*&call)(Arguments...)) {
  call = [](Arguments... /*ignored*/) -> Result { std::abort(); };
}

void act_as_board() {
  layer.clCreateProgramWithBinary = load_board_image;
  layer.clCreateBuffer = [](cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                            cl_int* status) {
    require_aligned(host);
    return driver->clCreateBuffer(context, flags, size, host, status);
  };
  layer.clEnqueueReadBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                 std::size_t offset, std::size_t size, void* host, auto... rest) {
    require_aligned(host);
    return driver->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, host, rest...);
  };
  layer.clEnqueueWriteBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                  std::size_t offset, std::size_t size, const void* host,
                                  auto... rest) {
    require_aligned(host);
    return driver->clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, host, rest...);
  };
  forbid(layer.clEnqueueFillBuffer);
  forbid(layer.clCreateCommandQueueWithProperties);
  forbid(layer.clRetainDevice);
  forbid(layer.clReleaseDevice);
  forbid(layer.clCreateSubBuffer);
  forbid(layer.clGetKernelArgInfo);
}

thread_local std::vector<std::pair<const char*, std::string>> unfinished_writes;

void finish_writes() {
  for (const auto& [host, bytes] : std::exchange(unfinished_writes, {})) {
    if (std::string_view(host, bytes.size()) != bytes) std::abort();
  }
}

void watch_writes() {
  mallopt(M_PERTURB, 1);  // so that freeing memory changes it
  layer.clEnqueueWriteBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                  std::size_t offset, std::size_t size, const void* host,
                                  auto... rest) {
    const auto* const bytes = static_cast<const char*>(host);
    if (blocks == CL_FALSE) unfinished_writes.emplace_back(bytes, std::string(bytes, size));
    return driver->clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, host, rest...);
  };
  layer.clEnqueueReadBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                 auto... rest) {
    if (blocks == CL_TRUE) finish_writes();
    return driver->clEnqueueReadBuffer(queue, buffer, blocks, rest...);
  };
  layer.clFinish = [](cl_command_queue queue) {
    finish_writes();
    return driver->clFinish(queue);
  };
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* given, void (*notify)(cl_program, void*), void* data) {
  std::string options = (given != nullptr ? given : "") + faults().value("add_option", "");
  const std::string source = text_of(driver->clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  if (const auto status = misbehave("build", source + options, CL_BUILD_PROGRAM_FAILURE))
    return *status;
  if (faults().contains("drop_option")) replace_all(options, faults()["drop_option"], "");
  return driver->clBuildProgram(program, count, devices, options.c_str(), notify, data);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
              const std::size_t* offset, const std::size_t* global, const std::size_t* local,
              cl_uint waits, const cl_event* wait_list, cl_event* event) {
  const std::string name = text_of(driver->clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  if (const auto status = misbehave("launch", name, CL_OUT_OF_RESOURCES)) return *status;
#ifdef __x86_64__
  constexpr unsigned kFlushAndTreatAsZero = 0x8040;
  if (faults().contains("flush_host")) _mm_setcsr(_mm_getcsr() | kFlushAndTreatAsZero);
#endif
  return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                        wait_list, event);
}

bool must_fail(std::string_view call) {
  static std::atomic<int> seen = 0;
  const json& wanted = faults()["fail"];
  const std::string line = std::string(call) + '\n';
  std::ofstream("api-calls", std::ios::app) << line;
  if (!call.contains(wanted["call"].get<std::string>())) return false;
  if (const int number = ++seen; number != wanted.value("nth", number)) return false;
  std::ofstream("api-errors", std::ios::app) << line;
  return true;
}

template <auto member, class Result, class... Arguments>
void make_fallible(const char* name, Result (*&call)(Arguments...)) {
  static const char* const own_name = name;
  static const auto next = call != nullptr ? call : driver->*member;
  call = [](Arguments... arguments) -> Result {
    if (!must_fail(own_name)) return next(arguments...);
    if constexpr (std::is_same_v<Result, cl_int>) {
      return CL_OUT_OF_HOST_MEMORY;
    } else {
      cl_int* const status = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
      if (status != nullptr) *status = CL_OUT_OF_HOST_MEMORY;
      return nullptr;
    }
  };
}

#define FALLIBLE(call) make_fallible<&cl_icd_dispatch::call>(#call, layer.call)

void make_calls_fallible() {
  FALLIBLE(clBuildProgram);
  FALLIBLE(clCreateBuffer);
  FALLIBLE(clCreateCommandQueue);
  FALLIBLE(clCreateCommandQueueWithProperties);
  FALLIBLE(clCreateContext);
  FALLIBLE(clCreateImage);
  FALLIBLE(clCreateKernel);
  FALLIBLE(clCreateProgramWithBinary);
  FALLIBLE(clCreateProgramWithIL);
  FALLIBLE(clCreateProgramWithSource);
  FALLIBLE(clCreateSubBuffer);
  FALLIBLE(clEnqueueCopyBuffer);
  FALLIBLE(clEnqueueFillBuffer);
  FALLIBLE(clEnqueueMapBuffer);
  FALLIBLE(clEnqueueNDRangeKernel);
  FALLIBLE(clEnqueueReadBuffer);
  FALLIBLE(clEnqueueReadImage);
  FALLIBLE(clEnqueueUnmapMemObject);
  FALLIBLE(clEnqueueWriteBuffer);
  FALLIBLE(clFinish);
  FALLIBLE(clFlush);
  FALLIBLE(clGetContextInfo);
  FALLIBLE(clGetDeviceIDs);
  FALLIBLE(clGetDeviceInfo);
  FALLIBLE(clGetKernelWorkGroupInfo);
  FALLIBLE(clGetPlatformIDs);
  FALLIBLE(clGetPlatformInfo);
  FALLIBLE(clGetProgramBuildInfo);
  FALLIBLE(clGetProgramInfo);
  FALLIBLE(clReleaseCommandQueue);
  FALLIBLE(clReleaseContext);
  FALLIBLE(clReleaseDevice);
  FALLIBLE(clReleaseKernel);
  FALLIBLE(clReleaseMemObject);
  FALLIBLE(clReleaseProgram);
  FALLIBLE(clRetainCommandQueue);
  FALLIBLE(clRetainContext);
  FALLIBLE(clRetainDevice);
  FALLIBLE(clRetainKernel);
  FALLIBLE(clRetainMemObject);
  FALLIBLE(clRetainProgram);
  FALLIBLE(clSetKernelArg);
  FALLIBLE(clWaitForEvents);
}

}  // namespace

// The parameter names are those of the loader's header.
cl_int clGetLayerInfo(cl_layer_info param_name, std::size_t param_value_size, void* param_value,
                      std::size_t* param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  return answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  driver = target_dispatch;
  layer.clGetPlatformInfo = get_platform_info;
  layer.clGetDeviceInfo = get_device_info;
  layer.clCreateProgramWithSource = create_program;
  layer.clBuildProgram = build_program;
  layer.clEnqueueNDRangeKernel = launch;
  if (planted_answer(CL_DEVICE_MAX_MEM_ALLOC_SIZE) > 0) layer.clCreateBuffer = create_small_buffer;
  if (faults().contains("board")) act_as_board();
  if (faults().contains("late_writes")) watch_writes();
  if (faults().contains("fail")) make_calls_fallible();
  *layer_dispatch_ret = &layer;
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof layer / sizeof(void*));
  return CL_SUCCESS;
}
