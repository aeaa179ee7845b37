#include "harness/cases/kernel/source_faults.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

#include "harness/base/text.hpp"
#include "harness/translate/source_lines.hpp"
#include "harness/translate/translate.hpp"
#include "reference/function.hpp"

namespace clgauge {
namespace {

// What stands between `opening` and the next `closing`.
std::string ir_field(const std::string& line, std::string_view opening, char closing) {
  const std::size_t at = line.find(opening);
  if (at == std::string::npos) return "";
  const std::size_t start = at + opening.size();
  return line.substr(start, line.find(closing, start) - start);
}

bool is_built_in_name(const std::string& name) {
  static const std::regex others(
      R"(get_(work_dim|num_groups|group_id|(global|local)_(id|size|offset|linear_id))|barrier|)"
      R"((read_|write_)?mem_fence|prefetch|printf|shuffle2?|v(load|store)a?(_half)?\d*(_rt.)?|)"
      R"((convert|as)_(u?(char|short|int|long)|half|float|double)\d*(_sat)?(_rt.)?)");
  constexpr std::size_t kLongestBuiltIn = 40;
  return find_function(name) != nullptr ||
         (name.size() < kLongestBuiltIn && std::regex_match(name, others));
}

// Sums and products of a size_t have the same low 32 bits on every device, so it does no harm to
// narrow those or to index with them. Anything else may tell the size.
bool shows_size_of_addresses(const std::string& source, const std::string& ir) {
  constexpr std::array<std::string_view, 5> kTelling{"size_t", "ptrdiff_t", "intptr_t", "uintptr_t",
                                                     "sizeof"};
  for (const SourceLine& line : source_lines(source)) {
    if (std::ranges::find_first_of(line.tokens, kTelling) != line.tokens.end()) return true;
  }
  std::set<std::string> sizes;
  for (const std::string& line : split(ir, '\n')) {
    if (line.starts_with("define ")) sizes.clear();
    if (line.contains("ptrtoint ")) return true;
    std::vector<std::string> words = words_of(line);
    for (std::string& word : words) word.resize(std::min(word.size(), word.find_first_of(",)")));
    if (words.size() < 3) continue;
    const std::string& operation = words[2];
    const bool uses_size =
        std::ranges::any_of(words, [&](const std::string& word) { return sizes.contains(word); });
    const bool wraps = operation == "add" || operation == "sub" || operation == "mul";
    const std::string callee = ir_field(line, "@_Z", '(');
    if ((uses_size && wraps) || (line.contains("i64 @_Z") && callee.contains("get_"))) {
      sizes.insert(words[0]);
    } else if (uses_size && operation != "trunc" && operation != "getelementptr" &&
               !callee.contains("vload") && !callee.contains("vstore")) {
      return true;
    }
  }
  return false;
}

std::string warning_text(const Diagnostic& warning) {
  return formatted("{}: {}", warning.place(), warning.text);
}

}  // namespace

std::optional<std::string> proven_undefined(const KernelModel& model) {
  for (const Diagnostic& warning :
       diagnostics_in(find_translation(model.probe, model.dialect)->warnings)) {
    if (std::ranges::contains(kUndefinedWarnings, warning.option) &&
        std::ranges::contains(model.program.locations, warning.place()))
      return warning_text(warning) + ", which is undefined";
  }
  return std::nullopt;
}

std::optional<std::string> other_reading(const KernelModel& model, unsigned address_bits) {
  const Translation& translation = *find_translation(model.probe, model.dialect);
  // Even outside the kernel's own lines, as in a constant that it uses.
  for (const Diagnostic& warning : diagnostics_in(translation.warnings)) {
    if (std::ranges::contains(kUndefinedWarnings, warning.option) ||
        std::ranges::contains(kAmbiguityWarnings, warning.option))
      return "compilers may differ on " + warning_text(warning);
  }
  if (const auto name = redefined_built_in(translation, false))
    return formatted("the kernel defines {}, and a driver may call the built-in instead", *name);
  static const std::regex open_size(R"(\bsizeof\s{0,99}\(\s{0,99}(bool|enum)\b)");
  if (std::regex_search(model.probe.source, open_size))
    return "the kernel takes the size of a bool or an enum, which is implementation-defined";
  if (address_bits != 64 && shows_size_of_addresses(model.probe.source, translation.code))
    return formatted(
        "the kernel computes with size_t, which has {} bits on this device and 64 in the reference",
        address_bits);
  return std::nullopt;
}

bool has_assembly(const Translation& translation) {
  return std::ranges::any_of(split(translation.code, '\n'), [](const std::string& line) {
    // What is in quotes is the kernel's own text.
    return line.substr(0, line.find('"')).contains(" asm ");
  });
}

std::set<std::string> declared_names(const Translation& translation) {
  std::set<std::string> names;
  for (const std::string& line : split(translation.code, '\n')) {
    const std::string name = ir_field(line, "name: \"", '"');
    if (line.starts_with('!') && !line.contains("!DIBasicType(") && !line.contains("!DIFile(") &&
        is_identifier(name))
      names.insert(name);
  }
  return names;
}

std::optional<std::string> redefined_built_in(const Translation& translation, bool kernels_too) {
  for (const std::string& line : split(translation.code, '\n')) {
    if (!line.contains("distinct !DISubprogram(")) continue;
    std::string name = ir_field(line, "(name: \"", '"');
    if (is_built_in_name(name) &&
        (kernels_too || !translation.code.contains(formatted("spir_kernel void @{}(", name))))
      return name;
  }
  return std::nullopt;
}

}  // namespace clgauge
