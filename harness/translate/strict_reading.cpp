#include "harness/translate/strict_reading.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

#include "harness/translate/predefined.hpp"
#include "harness/translate/source_lines.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLongestWord = 200;  // std::regex recurses on each character

// C99 7.1.3, and OpenCL C's reserved data types.
bool is_reserved_word(const std::string& word) {
  static const std::regex reserved(
      R"(_[A-Z_]\w*|(quad|ulonglong|bool(?=\d))(2|3|4|8|16)?|complex|imaginary|(float|double)\d+x\d+)");
  static const std::regex of_the_language(
      "__(kernel|global|local|constant|private|generic|read_only|write_only|read_write|attribute__|"
      "func__|FILE__|LINE__|VA_ARGS__|OPENCL_(C_)?VERSION__|kernel_exec)|_Pragma|_Bool");
  return word.size() < kLongestWord && std::regex_match(word, reserved) &&
         !std::regex_match(word, of_the_language);
}

bool is_standard_attribute(const std::string& word) {
  constexpr std::array<std::string_view, 8> kAttributes{"aligned",
                                                        "packed",
                                                        "endian",
                                                        "reqd_work_group_size",
                                                        "work_group_size_hint",
                                                        "vec_type_hint",
                                                        "nosvm",
                                                        "opencl_unroll_hint"};
  return std::ranges::contains(kAttributes, word);
}

// The text has no directives but line markers and pragmas.
void add_liberties_in_text(const std::string& text, std::vector<std::string>& liberties) {
  std::vector<std::string> tokens;
  for (const SourceLine& line : source_lines(text)) {
    if (line.directive.empty()) tokens.insert(tokens.end(), line.tokens.begin(), line.tokens.end());
  }
  int depth = 0;
  int attribute_depth = -1;  // at which the names of the present attributes stand
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string& token = tokens[i];
    depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (token == "__attribute__") attribute_depth = depth + 2;
    if (token == ")" && depth < attribute_depth) attribute_depth = -1;
    if (depth == attribute_depth && is_identifier(token) && !is_standard_attribute(token))
      liberties.push_back("OpenCL C has no attribute " + token);
    if (is_reserved_word(token)) liberties.push_back(formatted("the name {} is reserved", token));
    if (i > 0 && tokens[i - 1] == "long" && (token == "long" || token == "double"))
      liberties.push_back(formatted("the type long {} is reserved", token));
  }
}

// C99 6.7.4: a function that is only `inline` has no body for a call that is not inlined.
void add_missing_functions(const std::string& ir, std::vector<std::string>& liberties) {
  std::istringstream lines(ir);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("declare ")) continue;
    const std::size_t start = line.find('@') + 1;
    const std::string name = line.substr(start, line.find('(', start) - start);
    if (is_identifier(name) && !name.starts_with('_') && name != "printf")
      liberties.push_back(name + " has no definition, or only an inline one that is not static");
  }
}

}  // namespace

StrictReading read_strictly(const std::string& source, const Dialect& dialect,
                            const std::vector<std::string>& extensions) {
  std::string enabled = "-cl-ext=-all";
  for (const std::string& extension : extensions) {
    if (is_identifier(extension)) enabled += ",+" + extension;
  }
  if (dialect.doubles) enabled += ",+cl_khr_fp64,+__opencl_c_fp64";
  // The newest that every Clang knows.
  const Version language = std::min(dialect.language, 30);
  std::vector<std::string> words{"-x",
                                 "cl",
                                 "-target",
                                 "spir64",
                                 "-Xclang",
                                 enabled,
                                 "-Wno-builtin-macro-redefined",
                                 formatted("-cl-std=CL{}.{}", language / 10, language % 10)};
  if (dialect.fast_relaxed) words.emplace_back("-D__FAST_RELAXED_MATH__");
  const std::string text = without_file_access(pin_lines(dialect.macros) + source);
  const auto run_with = [&](std::initializer_list<std::string> more) {
    std::vector<std::string> all = words;
    all.insert(all.end(), more);
    return invoke_clang(text, all);
  };
  const ClangRun compiled = run_with({"-pedantic-errors", "-O0", "-S", "-emit-llvm"});
  StrictReading reading{diagnostics_in(compiled.messages), {}};
  // Without Clang's header, whose macros take such liberties themselves.
  add_liberties_in_text(run_with({"-E", "-P", "-w", "-cl-no-stdinc"}).output, reading.liberties);
  add_missing_functions(compiled.output, reading.liberties);
  if (!compiled.succeeded && reading.diagnostics.empty())
    reading.liberties.emplace_back("Clang cannot read it for this device");
  return reading;
}

}  // namespace clgauge
