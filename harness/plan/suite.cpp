#include "harness/plan/suite.hpp"

#include <algorithm>
#include <filesystem>

#include "harness/base/embedded.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/lists.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/catalog.hpp"
#include "harness/model/case.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/plan/flag_sets.hpp"
#include "harness/system/files.hpp"
#include "harness/toolchain/toml_reader.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLargestSuiteFile = std::size_t{64} << 10U;
constexpr std::uint64_t kDefaultSamples = 16384;

class SuiteReader : public TomlReader {
 public:
  using TomlReader::TomlReader;

  [[nodiscard]] Suite read(std::string_view text) const {
    const toml::table file = parse(text);
    Suite suite{kDefaultSamples, {}};
    std::size_t kernels = 0;
    for (const auto& [key, value] : file) {
      const std::string name = known_key(key, {"samples", "matrix"});
      if (name == "samples") {
        suite.samples = read_samples(value);
      } else if (value.is_array_of_tables()) {
        for (const toml::node& table : *value.as_array())
          suite.matrices.push_back(read_matrix(*table.as_table(), kernels));
      } else {
        refuse(value.source(), "write each matrix under its own [[matrix]] line");
      }
    }
    if (suite.matrices.empty())
      throw UsageError(origin_ + ": a suite needs at least one [[matrix]]");
    return suite;
  }

 private:
  [[nodiscard]] std::uint64_t read_samples(const toml::node& value) const {
    const std::int64_t samples = value.is_number() ? value.value_or(std::int64_t{-1}) : -1;
    if (samples < 0 || std::cmp_greater(samples, kMostSamples)) {
      refuse(value.source(), "samples must be a whole number from 0 to 2^40");
    }
    return static_cast<std::uint64_t>(samples);
  }

  template <class Parse>
  [[nodiscard]] auto read_list(const toml::node& list, const std::string& key, Parse parse) const {
    if (!list.is_array() || list.as_array()->empty()) {
      refuse(list.source(), key + " must be a list in brackets, with at least one entry");
    }
    std::vector<decltype(parse(""))> values;
    for (const toml::node& entry : *list.as_array()) {
      if (!entry.is_string() && !entry.is_integer()) {
        refuse(entry.source(), key + " must hold names in quotes, or whole numbers");
      }
      try {
        add_if_new(values, parse(entry.is_string() ? trimmed(entry.as_string()->get())
                                                   : std::to_string(entry.as_integer()->get())));
      } catch (const UsageError& error) {
        refuse(entry.source(), error.what());
      }
    }
    return values;
  }

  [[nodiscard]] Matrix read_matrix(const toml::table& table, std::size_t& kernels_so_far) const {
    const auto counted_kernels = [&](const std::string& glob) {
      std::vector<std::string> kernels = parse_kernels(glob);
      check_case_count(kernels_so_far += kernels.size());
      return kernels;
    };
    Matrix matrix{{},
                  {kAllFormats.begin(), kAllFormats.end()},
                  {kWidths.begin(), kWidths.end()},
                  {"default"}};
    matrix.kinds = {CaseKind::Builtin};
    bool has_kernels = false;
    for (const auto& [key, value] : table) {
      const std::string name =
          known_key(key, {"functions", "types", "widths", "flags", "kernels", "families", "kinds"});
      if (name == "types") matrix.types = read_list(value, name, parse_type);
      if (name == "widths") matrix.widths = read_list(value, name, parse_width);
      if (name == "flags") matrix.flags = read_list(value, name, parse_flag_set);
      if (name == "functions") matrix.functions = joined(read_list(value, name, parse_functions));
      if (name == "families") matrix.families = read_list(value, name, parse_family);
      if (name == "kinds") matrix.kinds = read_list(value, name, parse_kind);
      has_kernels |= name == "kernels";
      if (name == "kernels") matrix.kernels = joined(read_list(value, name, counted_kernels));
    }
    if (matrix.functions.empty() && (!has_kernels || !matrix.families.empty()))
      matrix.functions = parse_functions("*");
    return matrix;
  }
};

}  // namespace

void check_case_count(std::size_t cases) {
  constexpr std::size_t kMostCases = 2000000;
  if (cases > kMostCases)
    throw UsageError("there are more than two million cases, which is the limit");
}

Suite parse_suite(std::string_view text, const std::string& origin) {
  return SuiteReader(origin).read(text);
}

Suite load_suite(const std::string& name_or_path) {
  if (const auto shipped = find_embedded_file("suites/" + lowercase(name_or_path) + ".toml")) {
    return parse_suite(*shipped, name_or_path);
  }
  if (name_or_path.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(name_or_path)) {
    throw UsageError(
        formatted("unknown suite '{}', and no such file; {}", name_or_path,
                  suggestion(name_or_path, {"smoke", "nightly", "exhaustive", "fpga"})));
  }
  return parse_suite(read_user_file(name_or_path, kLargestSuiteFile), name_or_path);
}

}  // namespace clgauge
