#include "harness/record/package.hpp"

#include "harness/base/errors.hpp"
#include "harness/record/json.hpp"
#include "harness/record/json_parser.hpp"
#include "harness/system/files.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLargestPackage = std::size_t{1} << 30U;

}  // namespace

KernelProbe read_package(const std::filesystem::path& file) {
  const std::string text = clean_text(read_user_file(file, kLargestPackage), file);
  try {
    const nlohmann::json package = parse_json(text);
    if (package.at("format") != kResultsFormat) throw UsageError("it needs a newer clgauge");
    return package.at("kernel");
  } catch (const std::exception& error) {
    throw UsageError(formatted("{} is not a kernel that `clgauge translate` wrote: {:.200}",
                               file.string(), error.what()));
  }
}

void write_package(const std::filesystem::path& file, const KernelProbe& probe) {
  require_replaceable(file, formatted(R"({{"format":{},"kernel":)", kResultsFormat),
                      "a translated kernel");
  write_file(file, json_text({{"format", kResultsFormat}, {"kernel", probe}}) + '\n');
}

}  // namespace clgauge
