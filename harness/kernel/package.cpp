#include "harness/kernel/package.hpp"

#include <fmt/core.h>

#include "harness/errors.hpp"
#include "harness/files.hpp"
#include "harness/record/json.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLargestPackage = std::size_t{1} << 30U;

}  // namespace

KernelProbe read_package(const std::filesystem::path& file) {
  try {
    return Json::parse(read_user_file(file, kLargestPackage)).at("kernel");
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("{} is not a kernel that `clgauge translate` wrote: {}",
                                 file.string(), error.what()));
  }
}

void write_package(const std::filesystem::path& file, const KernelProbe& probe) {
  write_file(file, json_text({{"format", kResultsFormat}, {"kernel", probe}}) + '\n');
}

}  // namespace clgauge
