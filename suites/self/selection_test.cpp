// Suites, flag sets and case ids.
#include "harness/plan/selection.hpp"
#include "harness/base/errors.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/plan/flag_sets.hpp"
#include "harness/plan/suite.hpp"
#include "harness/system/files.hpp"
#include "suites/catch.hpp"
#include "suites/self/devices.hpp"

namespace clgauge::test {
namespace {

using Ids = std::vector<std::string>;

Ids ids(const std::function<void(Selection&)>& choose) {
  Selection selection;
  choose(selection);
  Ids list;
  for (const Case& what : make_plan(selection).cases) list.push_back(what.id());
  return list;
}

Ids ids_in_suite(const std::string& text) {
  const ScratchFolder folder;
  write_file(folder.path() / "suite.toml", text);
  return ids([&](Selection& s) { s.suite = folder.path() / "suite.toml"; });
}

TEST_CASE("every id of the nightly suite parses back to its case") {
  const Ids all = ids([](Selection& s) { s.suite = "nightly"; });
  CHECK(all.size() > 15000);
  CHECK(
      std::ranges::all_of(all, [](const std::string& id) { return parse_case_id(id).id() == id; }));
}

TEST_CASE("smoke has every function, and correct rounding for divide and sqrt only") {
  const Ids all = ids([](Selection& /*smoke*/) {});
  for (const Function* function : parse_functions("*")) {
    INFO(function->name);
    if (function->truth != nullptr && function->family != Family::Common)
      CHECK(std::ranges::count(all, "builtin/" + function->name + "/float4/fast-relaxed+no-std") ==
            1);
    CHECK_NOTHROW(ids([&](Selection& s) { s.functions = {function->name}; }));
  }
  CHECK(ids([](Selection& s) {
          s.flags = {"correctly-rounded"};
          s.cases = {"builtin/*"};
        }).size() == 8);
}

TEST_CASE("options narrow a suite, or name what it lacks") {
  CHECK(ids([](Selection& s) {
          s.functions = {"SQRT", "cos"};
          s.types = {"Half"};
          s.widths = {"3"};
          s.flags = {"correctly-rounded"};
        }) == Ids{"builtin/cos/half3/correctly-rounded", "builtin/sqrt/half3/correctly-rounded"});
  CHECK(ids([](Selection& s) { s.cases = {"builtin/exp/half16/mad-enable+no-std"}; }) ==
        Ids{"builtin/exp/half16/mad-enable+no-std"});
  CHECK(ids([](Selection& s) { s.cases = {"*/ldexp*/float4/def*"}; }) ==
        Ids{"builtin/ldexp/float4/default", "builtin/ldexp.scalar/float4/default"});
}

TEST_CASE(
    "nightly keeps exact families to two flag sets and literals to two widths, unless asked") {
  const auto nightly = [](const std::function<void(Selection&)>& choose) {
    return ids([&](Selection& s) {
      s.suite = "nightly";
      s.functions = {"divide"};
      s.types = {"uint"};
      choose(s);
    });
  };
  CHECK(nightly([](Selection& s) { s.widths = {"4"}; }) == Ids{"builtin/divide/uint4/default",
                                                               "builtin/divide/uint4/opt-disable",
                                                               "literal/divide/uint4/default"});
  CHECK(nightly([](Selection& s) { s.cases = {"l*"}; }) ==
        Ids{"literal/divide/uint/default", "literal/divide/uint4/default"});
  CHECK(nightly([](Selection& s) {
          s.cases = {"literal/*"};
          s.widths = {"8"};
          s.flags = {"fast-relaxed"};
        }) == Ids{"literal/divide/uint8/fast-relaxed"});
  CHECK(
      ids_in_suite("[[matrix]]\nfamilies = ['integer']\nkinds = ['literal']\nfunctions = ['max']\n"
                   "types = ['float', 'char']\nwidths = [1]\n") == Ids{"literal/max/char/default"});
}

TEST_CASE("flag sets compile as the newest language unless told not to") {
  Capabilities device = full_device();
  CHECK(build_options("fast-relaxed", device.languages.back()) ==
        "-cl-fast-relaxed-math -cl-std=CL3.0");
  CHECK(build_options("no-std+opt-disable+denorms-zero", device.languages.back()) ==
        "-cl-denorms-are-zero -cl-opt-disable");
  device.languages = {10};
  CHECK(build_options("default", device.languages.back()).empty());
}

TEST_CASE("a suite saved on Windows, or in capitals, reads like a clean one") {
  const Ids expected{"builtin/cos/float2/default"};
  CHECK(ids_in_suite("[[matrix]]\nfunctions = ['cos']\ntypes = ['float']\nwidths = [2]\n") ==
        expected);
  CHECK(ids_in_suite("\xEF\xBB\xBF[[Matrix]]\r\nFunctions = ['COS']\r\ntypes = [' "
                     "Float']\r\nwidths = ['2']") == expected);
}

TEST_CASE("a bad suite names the line and the cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "at least one [[matrix]]"},
      {"samples = 1.5\n", ":1: samples must be"},
      {"[matrix]\n", ":1: write each matrix"},
      {"[[matrix]]\nwidth = [1]\n", ":2: unknown key 'width'; did you mean 'widths'?"},
      {"[[matrix]]\ntypes = 'float'\n", ":2: types must be a list"},
      {"[[matrix]]\nflags = [\n'default',\n'fast']\n", ":4: unknown flag set 'fast'"},
      {"[[matrix]]\nfamilies = ['integers']\n", ":2: unknown family 'integers'; did you mean"},
      {"[[matrix]]\nkinds = ['kernel']\n", ":2: unknown kind 'kernel'"},
      {"[[matrix]]\nflags = [\n", ":2: "},
      {"a = " + std::string(60000, '['), ":1: "},
  }));
  try {
    ids_in_suite(text);
    FAIL("accepted " << text);
  } catch (const UsageError& error) {
    INFO(error.what());
    CHECK(contains(error.what(), message));
  }
}

}  // namespace
}  // namespace clgauge::test
