#include "harness/cli/user_kernel.hpp"

#include <boost/algorithm/hex.hpp>
#include <sstream>

#include "harness/files.hpp"
#include "harness/kernel/argument_spec.hpp"
#include "harness/kernel/package.hpp"
#include "harness/text.hpp"
#include "harness/translate/translate.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLargestDataFile = std::size_t{64} << 20U;

void read_data_files(KernelProbe& probe, const std::vector<std::string>& given,
                     const std::filesystem::path& home) {
  for (const std::string& text : probe.arguments) {
    const ValueSpec values = ArgumentSpec::parse(text).values;
    const bool is_given = std::ranges::contains(given, text);
    if (values.kind == ValueSpec::Kind::File && (is_given || !probe.files.contains(values.path)))
      probe.files[values.path] = boost::algorithm::hex(
          read_user_file(is_given ? values.path : (home / values.path).string(), kLargestDataFile));
  }
}

}  // namespace

// Applications pass -D and -I among their build options.
Preprocessing preprocessing_of(const CommandLine& line) {
  Preprocessing preprocessing = line.preprocessing;
  std::istringstream words(line.selection.options.value_or(""));
  for (std::string word; words >> word;) {
    if (!word.starts_with("-D") && !word.starts_with("-I")) continue;
    std::string value = word.substr(2);
    if (value.empty()) words >> value;
    (word[1] == 'D' ? preprocessing.definitions : preprocessing.include_folders).push_back(value);
  }
  return preprocessing;
}

KernelProbe read_user_kernel(const CommandLine& line) {
  const std::filesystem::path file = line.paths.at(0);
  KernelProbe probe;
  if (lowercase(file.extension().string()) == ".json") {
    if (!line.preprocessing.definitions.empty())
      throw UsageError("-D cannot change a translated kernel; give it to `clgauge translate`");
    probe = read_package(file);
  } else {
    probe.source = self_contained_source(file, preprocessing_of(line));
    apply_settings(probe, settings_in(probe.source));
  }
  // The file's own settings are for the kernel that it names.
  if (!probe.kernel.empty() && line.kernel.kernel.value_or(probe.kernel) != probe.kernel)
    probe = {.name = "", .source = probe.source, .translations = probe.translations};
  apply_settings(probe, line.kernel);
  read_data_files(probe, line.kernel.arguments, file.parent_path());
  return probe;
}

Dialect require_compiles(KernelProbe& probe) {
  for (const Dialect& dialect : {Dialect{}, Dialect{.language = 30}}) {
    if (!ensure_translation(probe, dialect).code.empty()) return dialect;
  }
  throw UsageError("the kernel does not compile:\n" +
                   trimmed(ensure_translation(probe, {}).errors));
}

}  // namespace clgauge
