// The device interface and the launcher, in this process, on PoCL.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <format>

#include "harness/base/text.hpp"
#include "harness/device/device.hpp"
#include "harness/launch/launcher.hpp"
#include "suites/catch.hpp"

namespace clgauge::test {
namespace {

std::vector<std::byte> bytes_of_floats(const std::vector<float>& numbers) {
  const auto bytes = std::as_bytes(std::span(numbers));
  return {bytes.begin(), bytes.end()};
}

// What the kernel `k` leaves in each argument, with _ where it wrote nothing.
std::vector<std::string> launched(const std::string& source, const Launch& launch) {
  const std::vector<DeviceInfo> devices = list_local_devices().devices;
  const auto pocl =
      std::ranges::find(devices, "Portable Computing Language", &DeviceInfo::platform);
  REQUIRE(pocl != devices.end());
  const std::unique_ptr<Device> device = open_local_device(pocl->index);
  const Build build = device->build(source, "");
  INFO(build.log);
  REQUIRE(build.succeeded());
  const Readback readback = launch_poisoned(*device, device->kernel(build.program, "k"), launch,
                                            [](const Readback&) { return true; });
  std::vector<std::string> texts(launch.arguments.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    for (Element element{i, 0, 4};
         element.offset < std::min<std::size_t>(readback.buffers[i].size(), 16);
         element.offset += 4)
      texts[i] += readback.is_unwritten(element)
                      ? "_ "
                      : std::format("{} ", kFloat.decode(bits_at(readback.buffers, element)));
  }
  return texts;
}

TEST_CASE("launcher: values, local memory and an offset reach the kernel; poison is no result") {
  const Launch launch{{1, {2, 1, 1}, {2, 1, 1}, {1, 0, 0}},
                      {{16}, {4, bytes_of_floats({5}), Space::Private}, {8, {}, Space::Local}}};
  CHECK(launched("__kernel void k(__global float* y, float a, __local float* t) { "
                 "t[get_local_id(0)] = a * get_global_id(0); barrier(CLK_LOCAL_MEM_FENCE);"
                 "y[get_global_id(0)] = t[1 - get_local_id(0)]; y[3] = as_float(0xa5a5a5a5); }",
                 launch)[0] == std::format("_ 10 5 {} ", kFloat.decode(0xa5a5a5a5)));
}

TEST_CASE("launcher: a view is part of an earlier buffer, or all of it") {
  std::vector<float> numbers(2048);
  numbers[1024] = 7;
  const Launch launch{{},
                      {{8192, bytes_of_floats(numbers)},
                       {.size = 4096, .view = View{0, 4096}},
                       {.size = 8192, .view = View{0, 0}}}};
  CHECK(launched("__kernel void k(__global float* all, __global float* part, __global float* same) "
                 "{ all[0] = part[0]; same[1] = all[0] + 1; }",
                 launch) == std::vector<std::string>{"7 8 0 0 ", "", ""});
}

TEST_CASE("launcher: images are read, poisoned and written") {
  const std::size_t dimensions = GENERATE(1, 2, 3);
  const Image shape{
      dimensions, {2, dimensions > 1 ? 2U : 1U, dimensions > 2 ? 2U : 1U}, CL_RGBA, CL_FLOAT};
  std::vector<float> pixels(4 * volume(shape.size));
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<float>(i);
  const Launch launch{
      {},
      {{.size = 4 * pixels.size(), .bytes = bytes_of_floats(pixels), .image = shape},
       {.size = 4 * pixels.size(), .image = shape},
       {.size = 4 * pixels.size(), .image = shape}}};
  const std::string source = std::format(
      "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n__kernel void k(read_only "
      "image{0}d_t x, write_only image{0}d_t y, write_only image{0}d_t z) {{ write_imagef(y, "
      "({1})0, read_imagef(x, ({1})1)); }}",
      dimensions, std::array{"int", "int2", "int4"}[dimensions - 1]);
  const std::size_t last = pixels.size() - 4;
  CHECK(launched(source, launch) ==
        std::vector<std::string>{"0 1 2 3 ",
                                 std::format("{} {} {} {} ", last, last + 1, last + 2, last + 3),
                                 "_ _ _ _ "});
}

}  // namespace

}  // namespace clgauge::test
