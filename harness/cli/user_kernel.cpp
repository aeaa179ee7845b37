#include "harness/cli/user_kernel.hpp"

#include <boost/algorithm/hex.hpp>
#include <iostream>
#include <ranges>
#include <sstream>

#include "harness/base/text.hpp"
#include "harness/cases/kernel/argument_spec.hpp"
#include "harness/cases/kernel/model.hpp"
#include "harness/record/package.hpp"
#include "harness/run/device_macros.hpp"
#include "harness/run/inventory.hpp"
#include "harness/system/files.hpp"
#include "harness/translate/reach.hpp"
#include "harness/translate/source_lines.hpp"
#include "harness/translate/translate.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestDataFile = std::size_t{64} << 20U;

// Those that the file's own settings name are found from its folder, and must be within its reach.
void read_data_files(KernelProbe& probe, const CommandLine& line, std::set<fs::path>& taken) {
  const fs::path kernel = line.paths.at(0);
  const Reach reach(kernel, preprocessing_of(line).include_folders);
  const std::map<std::string, std::string> stored = std::exchange(probe.files, {});
  for (const std::string& text : probe.arguments) {
    const ValueSpec values = ArgumentSpec::parse(text).values;
    if (values.kind != ValueSpec::Kind::File) continue;
    const bool is_given = std::ranges::contains(line.kernel.arguments, text);
    if (!is_given && stored.contains(values.path)) {
      probe.files.insert(*stored.find(values.path));
      continue;
    }
    const fs::path path = is_given ? fs::path(values.path) : kernel.parent_path() / values.path;
    if (const auto refusal = is_given ? std::nullopt : reach.refusal(path))
      throw UsageError(formatted("an argument in {} reads {}", kernel.string(), *refusal));
    probe.files[values.path] = boost::algorithm::hex(read_user_file(path, kLargestDataFile));
    taken.insert(shown_path(path));
  }
}

KernelProbe read_translated(const CommandLine& line, const AskCompilers& ask) {
  if (!line.preprocessing.definitions.empty())
    throw UsageError("-D cannot change a translated kernel; give it to `clgauge translate`");
  KernelProbe probe = read_package(line.paths.at(0));
  // Those were of another run.
  probe.device_macros.clear();
  probe.unasked_flags.clear();
  unpin_macros(probe);
  probe.source = without_file_access(probe.source);
  // Version 0.2.0 stored this for a byte that is not UTF-8, but had translated the byte itself.
  const auto lost_a_byte = [](const std::string& token) { return token.contains("\uFFFD"); };
  for (const SourceLine& stored : source_lines(probe.source)) {
    if (stored.directive != "line" && std::ranges::any_of(stored.tokens, lost_a_byte))
      probe.translations.clear();
  }
  if (const MacroQuestions questions = macro_questions(probe); !questions.empty()) ask(questions);
  return probe;
}

// Null if it takes a Clang that is not here.
const Translation* translation_if_possible(KernelProbe& probe, const Dialect& dialect) {
  try {
    return &ensure_translation(probe, dialect);
  } catch (const NoClang&) {
    return nullptr;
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

std::vector<MacroStates> DeviceCompilers::operator()(const MacroQuestions& questions) {
  if (!devices_) {
    const Inventory inventory = take_inventory();
    // Whoever needs a device will say so.
    devices_ =
        inventory.devices.empty() ? inventory.devices : select_devices(inventory, line_.device);
  }
  answers_.clear();
  std::vector<MacroStates> all;
  for (const DeviceInfo& device : *devices_) {
    for (const std::string& options : options_for_(device)) {
      if (const auto macros = ask_for_macros(device, options, questions,
                                             {line_.timeouts, 1, line_.toolchain_choice()}))
        all.push_back(answers_[macros_key(device, options)] = *macros);
    }
  }
  return all;
}

KernelProbe read_user_kernel(const CommandLine& line, const AskCompilers& ask) {
  const fs::path file = line.paths.at(0);
  KernelProbe probe;
  std::set<fs::path> taken;
  if (lowercase(file.extension().string()) == ".json") {
    probe = read_translated(line, ask);
  } else {
    KernelText text = self_contained_source(file, preprocessing_of(line), ask);
    probe.source = std::move(text.source);
    taken = std::move(text.headers);
    apply_settings(probe, settings_in(probe.source));
  }
  if (fs::is_symlink(file) && fs::is_regular_file(file)) taken.insert(shown_path(file));
  // The file's own settings are for the kernel that it names.
  if (!probe.kernel.empty() && line.kernel.kernel.value_or(probe.kernel) != probe.kernel)
    probe = {.name = "", .source = probe.source, .translations = probe.translations};
  apply_settings(probe, line.kernel);
  read_data_files(probe, line, taken);
  for (const fs::path& path : taken) std::cout << "Read " << printable(path.string()) << '\n';
  return probe;
}

Dialect require_compiles(KernelProbe& probe) {
  std::vector<MacroStates> of_devices;
  std::ranges::copy(probe.device_macros | std::views::values, std::back_inserter(of_devices));
  // The second are for when no device has answered, or there is no translation for any answer.
  for (const auto& candidates : {of_devices, all_assumed_macros(macro_questions(probe))}) {
    const Translation* first = nullptr;
    for (const MacroStates& macros : candidates) {
      for (const Dialect& dialect :
           {Dialect{.macros = macros}, {.language = 30, .macros = macros}}) {
        const Translation* const translation = translation_if_possible(probe, dialect);
        if (translation != nullptr && !translation->code.empty()) return dialect;
        if (first == nullptr) first = translation;
      }
    }
    if (first != nullptr)
      throw UsageError("the kernel does not compile:\n" + trimmed(first->errors));
  }
  // It throws, and says what is missing.
  ensure_translation(probe, {});
  return {};
}

}  // namespace clgauge
