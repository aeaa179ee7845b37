// The function table against bounds.tsv, a digest of OpenCL C 7.4 that was written apart from it.
#include <map>
#include <set>

#include "harness/base/text.hpp"
#include "harness/model/case.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/system/files.hpp"
#include "suites/catch.hpp"

namespace clgauge::test {
namespace {

using DigestRow = std::vector<std::string>;  // name, six bounds, kind

std::vector<DigestRow> digest() {
  std::vector<DigestRow> rows;
  for (const std::string& line :
       split(trimmed(read_user_file(CLGAUGE_SOURCE_DIR "/suites/self/bounds.tsv", 65536)), '\n'))
    rows.push_back(split(line, '\t'));
  rows.erase(rows.begin());
  return rows;
}

// The calls that a row of the digest stands for in the column of `type`: names and argument types.
std::vector<std::pair<std::string, const Format*>> calls_of(const std::string& name,
                                                            const Format& type) {
  const std::map<std::string, std::string> operators{{"x+y", "add"},
                                                     {"x-y", "subtract"},
                                                     {"x*y", "multiply"},
                                                     {"x/y", "divide"},
                                                     {"1/x", "reciprocal"}};
  if (operators.contains(name)) return {{operators.at(name), &type}};
  if (name == "vload_half") return {{name, &type}, {"vloada_half", &type}};
  if (!name.starts_with("convert_") && name != "vstore_half") return {{name, &type}};
  std::vector<std::pair<std::string, const Format*>> calls;
  const auto add = [&](const std::string& stem, const Format& from) {
    for (const char* mode : {"", "_rte", "_rtz", "_rtp", "_rtn"})
      calls.emplace_back(stem + mode, &from);
  };
  for (const Format* other : kAllFormats) {
    const std::string to_other = "convert_" + std::string(other->name);
    if (name == "vstore_half") add(other->is_integer() ? name : "vstorea_half", type);
    if (name == "convert_fp_to_int") add(to_other, type);
    if (name == "convert_fp_to_int_sat" && other->is_integer()) add(to_other + "_sat", type);
    if (name != "vstore_half") add("convert_" + std::string(type.name), *other);
  }
  return calls;
}

// Nothing for a text that is a formula.
std::optional<Bound> bound_in(const std::string& text) {
  using enum Bound::Kind;
  if (text == "cr" || text == "fma_or_mul_add") return Bound{CorrectlyRounded};
  if (text == "exact") return Bound{Exact};
  if (text == "impl" || text == "undef" || text == "any" || text == "unlisted") return Bound{None};
  if (const double ulps = parse_real(text); ulps > 0) return Bound{Ulps, ulps};
  const double absolute = text.starts_with("abs:") ? parse_real(text.substr(4)) : kNan;
  return absolute > 0 ? std::optional(Bound{Ulps, 0, absolute}) : std::nullopt;
}

// Of a text such as "2.75+0.5*n".
double ulps_at_width(const std::string& formula, double width) {
  double sum = 0;
  for (const std::string& term : split(formula, '+')) {
    const double factor = term == "n" ? 1 : parse_real(split(term, '*').front());
    sum += term.ends_with('n') ? factor * width : factor;
  }
  return sum;
}

void check_cell(const DigestRow& row, const Format& type, bool embedded, const std::string& text) {
  for (const auto& [name, argument] : calls_of(row.front(), type)) {
    INFO(name << " of " << argument->name << ": " << text);
    const Function* const function = find_function(name);
    REQUIRE(function != nullptr);
    const bool exists = find_overload(*function, *argument, 4).has_value();
    if (row.back() != "conversion") CHECK(exists == (text != "-"));
    if (text == "-") continue;
    CHECK(exists);
    if (function->truth != nullptr && row.back() != "native")
      CHECK(function->bounds.of(type, embedded) == bound_in(text));
    if (row.back() == "geometric" && text.ends_with('n') && !text.starts_with("abs"))
      CHECK(function->geometric->ulps(type, 3) == ulps_at_width(text, 3));
  }
}

TEST_CASE("the table has every row of the digest, with its types and bounds") {
  const std::vector<DigestRow> rows = digest();
  CHECK(rows.size() > 120);
  for (const DigestRow& row : rows) {
    REQUIRE(row.size() == 8);
    for (std::size_t column = 0; column < 6; ++column)
      check_cell(row, *kFloatingFormats[column / 2], column % 2 == 1, row[1 + column]);
  }
}

TEST_CASE("the table has the integer and relational functions, which the digest leaves out") {
  for (const std::string& name : split(
           "abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi mad_sat max min mul_hi rotate "
           "sub_sat upsample popcount mad24 mul24 divide remainder shift_left shift_right any all "
           "select bitselect",
           ' ')) {
    INFO(name);
    CHECK(parse_case_id("literal/" + name + "/int8/default").exists());
  }
  for (const std::string& name : split(
           "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite "
           "isinf isnan isnormal isordered isunordered signbit select bitselect",
           ' ')) {
    INFO(name);
    CHECK(parse_case_id("literal/" + name + "/half8/default").exists());
  }
}

TEST_CASE(
    "each row has a truth and a shape, or else says what is allowed; a name's rows share no type") {
  std::set<std::pair<std::string, const Format*>> seen;
  for (const Function& row : function_table()) {
    INFO(row.name);
    CHECK((row.truth != nullptr) != (row.allowed != nullptr));
    if (row.truth != nullptr && row.family != Family::Part) CHECK(row.shape != Shape::Unknown);
    CHECK(!row.types.empty());
    for (const Format* type : row.types) CHECK(seen.emplace(row.name, type).second);
  }
}

}  // namespace
}  // namespace clgauge::test
