#include "harness/kernel/settings.hpp"

#include <algorithm>
#include <format>

#include "harness/errors.hpp"
#include "harness/kernel/argument_spec.hpp"
#include "harness/plan/selection.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t kMostWorkItems = std::uint64_t{1} << 30U;

std::vector<std::size_t> parse_extent(const std::string& text, const std::string& what) {
  std::vector<std::size_t> extent;
  for (const std::string& size : split(text, ','))
    extent.push_back(parse_count(size, "each " + what + " size", 1, kMostWorkItems));
  check_extent(extent, std::format("the {} size '{:.40}'", what, text));
  return extent;
}

Revelation parse_revelation(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::size_t gap = text.find_first_of(" \t", equals);
  const double value =
      gap == std::string::npos ? kNan : parse_real(text.substr(equals + 1, gap - equals - 1));
  if (std::isnan(value))
    throw UsageError(std::format("'@reveals {:.80}' is not ELEMENT=VALUE WORDS", text));
  return {trimmed(text.substr(0, equals)), value, trimmed(text.substr(gap))};
}

}  // namespace

void check_extent(const std::vector<std::size_t>& extent, const std::string& what) {
  if (extent.size() > 3) throw UsageError(what + " has more than three dimensions");
  std::uint64_t room = kMostWorkItems;
  for (const std::size_t size : extent) {
    if (size == 0) throw UsageError(what + " has an empty dimension");
    if (size > room) throw UsageError(what + " is past the limit of 2^30 work-items");
    room /= size;
  }
}

KernelSettings settings_in(const std::string& source) {
  KernelSettings settings;
  for (const std::string& line : split(source, '\n')) {
    const std::string comment = line.starts_with("//") ? trimmed(line.substr(2)) : "";
    if (!comment.starts_with('@')) continue;
    const std::size_t gap = std::min(comment.find_first_of(" \t"), comment.size());
    const std::string key = lowercase(comment.substr(1, gap - 1));
    const std::string value = trimmed(comment.substr(gap));
    // Any other word may be for Doxygen.
    if (key == "kernel") settings.kernel = value;
    if (key == "global") settings.global = value;
    if (key == "local") settings.local = value;
    if (key == "reveals") settings.revelations.push_back(parse_revelation(value));
    if (key == "arg" && value.contains('=')) settings.arguments.push_back(value);
  }
  return settings;
}

void apply_settings(KernelProbe& probe, const KernelSettings& settings) {
  if (settings.kernel) probe.kernel = *settings.kernel;
  if (settings.global) probe.global = parse_extent(*settings.global, "global");
  if (settings.local) probe.local = parse_extent(*settings.local, "local");
  for (const std::string& argument : settings.arguments) {
    const std::string name = ArgumentSpec::parse(argument).name;
    std::erase_if(probe.arguments,
                  [&](const std::string& old) { return ArgumentSpec::parse(old).name == name; });
  }
  probe.arguments.insert(probe.arguments.end(), settings.arguments.begin(),
                         settings.arguments.end());
}

}  // namespace clgauge
