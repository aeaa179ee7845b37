#include "harness/cases/kernel/generator.hpp"

#include <map>
#include <sstream>

#include "harness/base/embedded.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/inputs/random.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t kLastGenerated = 999999999;
constexpr std::uint64_t kMostGenerated = 100000;
// A statement, an assignment, and two levels of operations.
constexpr int kDeepestExpansion = 4;

using Grammar = std::map<std::string, std::vector<std::string>, std::less<>>;

Grammar read_grammar() {
  Grammar grammar;
  std::istringstream lines{std::string(embedded_file("kernels/cl/templates/grammar.txt"))};
  std::string name;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(' ')) {
      grammar[name].push_back(trimmed(line));
    } else {
      name = line;
    }
  }
  return grammar;
}

void expand(std::string_view text, int depth, Random& random, std::string& source) {
  static const Grammar grammar = read_grammar();
  for (std::size_t mark = text.find('$'); mark != std::string_view::npos; mark = text.find('$')) {
    const std::size_t end =
        std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", mark + 1), text.size());
    const std::string name(text.substr(mark + 1, end - mark - 1));
    source += text.substr(0, mark);
    const bool must_end = depth >= kDeepestExpansion && grammar.contains(name + "_leaf");
    expand(random.one_of(grammar.at(must_end ? name + "_leaf" : name)), depth + 1, random, source);
    text.remove_prefix(end);
  }
  source += text;
}

std::uint64_t number_in(std::string_view text) {
  return parse_count(text, "N in generated-N", 1, kLastGenerated);
}

}  // namespace

std::string generated_name(std::uint64_t number) {
  return formatted("{}{}", kGeneratedPrefix, number);
}

std::vector<std::string> generated_names(std::string_view text) {
  text.remove_prefix(kGeneratedPrefix.size());
  const std::size_t dots = text.find("..");
  const std::uint64_t first = number_in(text.substr(0, dots));
  const std::uint64_t last =
      dots == std::string_view::npos ? first : number_in(text.substr(dots + 2));
  if (last < first || last - first >= kMostGenerated)
    throw UsageError("generated-FIRST..LAST must name from 1 to 100,000 kernels");
  std::vector<std::string> names;
  for (std::uint64_t number = first; number <= last; ++number)
    names.push_back(generated_name(number));
  return names;
}

std::string generated_source(std::string_view name) {
  Random random(0, number_in(name.substr(kGeneratedPrefix.size())));
  std::string source = formatted("#line 2 \"{}.cl\"\n", name);
  expand(embedded_file("kernels/cl/templates/generated.cl"), 0, random, source);
  return source;
}

}  // namespace clgauge
