// Baselines as files, and as a run meets them.
#include <boost/algorithm/string/replace.hpp>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/inputs/random.hpp"
#include "harness/plan/selection.hpp"
#include "harness/qualify/braces.hpp"
#include "harness/qualify/expectations.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

constexpr const char* kHeader =
    "format 1\nplatform P\ndevice D*\ndriver 1\nsuite smoke\ninputs samples=9 seed=0\n";

CaseResult result(const std::string& name, Status status, std::uint64_t failed = 0,
                  double ulp = 0) {
  return {.id = "builtin/" + name + "/float/default",
          .status = status,
          .options = "",
          .checked = 100,
          .failed = failed,
          .max_ulp = ulp,
          .worst = Example{}};
}

RunResults run_of(std::vector<CaseResult> cases, std::uint64_t seed = 0) {
  DeviceInfo device;
  device.name = "D2";
  device.platform = "P";
  device.driver = "1";
  return {.version = "",
          .started = "",
          .system = "",
          .settings = {"smoke", 9, seed, ""},
          .selection = "",
          .devices = {{device, std::move(cases)}}};
}

Standing standing(const std::string& entries, CaseResult result, std::uint64_t seed = 0) {
  Expectations(parse_baseline(kHeader + entries, "b").sections.at(0), run_of({}, seed).settings)
      .mark(result);
  return result.standing.value();
}

std::string updated(const std::string& text, const RunResults& run) {
  Baseline baseline = parse_baseline(text, "b");
  update_baseline(baseline, run);
  return baseline_text(baseline);
}

TEST_CASE("folding ids into braces loses and adds nothing") {
  const std::vector<Case> cases = make_plan({}).cases;
  Random random(Catch::rngSeed(), 0);
  for (const int one_in : {1, 2, 30}) {
    std::vector<std::string> ids;
    for (const Case& what : cases) {
      if (random.between(1, one_in) == 1) ids.push_back(what.id());
    }
    std::vector<std::string> again;
    for (const std::string& pattern : fold_into_braces(ids, true))
      std::ranges::move(expand_braces(pattern), std::back_inserter(again));
    CHECK(std::ranges::is_permutation(ids, again));
  }
}

TEST_CASE("a case is new, known, worse, fixed, a flake or no longer checked") {
  const std::string known =
      "fail builtin/cos/float/default failed=5/100 ulp=7\nok builtin/sin/float/default\n";
  CHECK(standing(known, result("cos", Status::Fail, 5, 7)) == Standing::Known);
  CHECK(standing(known, result("cos", Status::Fail, 4, 6)) == Standing::Known);
  CHECK(standing(known, result("cos", Status::Fail, 6, 7)) == Standing::Worse);
  CHECK(standing(known, result("cos", Status::Fail, 5, 7.01)) == Standing::Worse);
  CaseResult within_bound = result("cos", Status::Fail, 5, 7.5);
  within_bound.bound_ulp = 16;
  CHECK(standing(known, within_bound) == Standing::Known);
  CHECK(standing(known, result("cos", Status::Crash)) == Standing::Worse);
  CHECK(standing(known, result("cos", Status::Fail, 50, 70), 1) == Standing::Known);
  CHECK(standing(known, result("cos", Status::Pass)) == Standing::Fixed);
  CHECK(standing(known, result("cos", Status::Skip)) == Standing::Unchecked);
  CHECK(standing(known, result("sin", Status::Skip)) == Standing::Unchecked);
  CHECK(standing(known, result("tan", Status::Skip)) == Standing::AsExpected);
  CHECK(standing(known, result("sin", Status::Suspect)) == Standing::New);
  CHECK(standing(known + "flake */{sin,tan}/*\n", result("sin", Status::Timeout)) ==
        Standing::Flake);
  CHECK(standing(known + "skip */sin/*\n", result("sin", Status::Skip)) == Standing::AsExpected);
  CHECK(standing(known + "fail builtin/s*\n", result("sin", Status::Fail, 99)) == Standing::Known);
  CHECK(standing(known + "fail builtin/s*\n", result("sin", Status::Crash)) == Standing::New);
  CHECK(standing(known + "crash builtin/sin/float/default\n", result("sin", Status::Crash)) ==
        Standing::Known);
}

TEST_CASE("a finding is never worse than the baseline made from it") {
  Random random(Catch::rngSeed(), 0);
  for (int i = 0; i < 300; ++i) {
    const CaseResult found =
        result("cos", Status::Fail, 1,
               std::ldexp(random.fraction(), static_cast<int>(random.between(-20, 1000))));
    const std::string text = updated(kHeader, run_of({found}));
    CHECK(standing(text.substr(text.find("\nfail")), found) == Standing::Known);
  }
}

TEST_CASE("an update keeps notes, people's own lines and cases that did not run") {
  const std::string annotated =
      "# ours\n" + std::string(kHeader) +
      "# reported in May\n"
      "fail builtin/{cos,sin}/float/default failed=1/100 ulp=9 # https://bugs.example/1#c2\n"
      "error builtin/exp/float/default  # no symbol\n"
      "crash builtin/erf/float/default  # gone soon\n"
      "flake builtin/tan/*  # heat\n# the end\n";
  const RunResults run = run_of({result("cos", Status::Fail, 2, 9), result("sin", Status::Pass),
                                 result("tan", Status::Fail, 1), result("erf", Status::Skip)});
  const std::string text = updated(annotated, run);
  INFO(text);
  for (const char* kept :
       {"# ours\nformat",
        "# reported in May\nfail    builtin/cos/float/default failed=2/100 ulp=9  # https:",
        "fixed   builtin/sin/float/default  # https://bugs.example/1#c2\n",
        "error   builtin/exp/float/default  # no symbol\n", "flake   builtin/tan/*  # heat\n",
        "ok      builtin/tan/float/default\n", "gone soon", "# the end\n"}) {
    CHECK(contains(text, kept));
  }
  CHECK(updated(text, run) == text);
  CHECK(updated("\xEF\xBB\xBF" +
                    boost::replace_all_copy(boost::replace_all_copy(annotated, "\n", "\r\n"),
                                            "flake builtin/tan", "Flake\tBuiltin/TAN"),
                run) == text);
}

TEST_CASE("an update keeps the note of an `ok` line, wherever the line stands") {
  std::vector<std::string> lines{
      "fail builtin/cos/float/default  # first\n", "ok builtin/cos/float/default  # second\n",
      "ok builtin/sin/float/default  # third\n", "ok builtin/{cos,sin,tan}/float/default\n"};
  do {
    const std::string text =
        updated(kHeader + join(lines, ""), run_of({result("sin", Status::Pass)}));
    INFO(text);
    for (const char* note : {"first", "second", "third"}) CHECK(contains(text, note));
  } while (std::ranges::next_permutation(lines).found);
}

TEST_CASE("an update from a narrower run with other inputs keeps every limit") {
  const std::string limits =
      "fail    builtin/cos/float/default failed=1/100 ulp=9\n"
      "fail    builtin/sin/float/default failed=2/100 ulp=9\n";
  RunResults run = run_of({result("cos", Status::Fail, 50, 99), result("tan", Status::Fail, 7)}, 5);
  run.settings.suite = "other";
  const std::string narrower = updated(kHeader + limits, run);
  INFO(narrower);
  CHECK(contains(narrower, "suite    smoke\ninputs   samples=9 seed=0\n"));
  CHECK(contains(narrower, limits + "fail    builtin/tan/float/default\n"));
  run.devices[0].cases.push_back(result("sin", Status::Fail, 3));
  const std::string whole = updated(narrower, run);
  CHECK(contains(whole, "inputs   samples=9 seed=5\n"));
  CHECK(contains(whole, "cos/float/default failed=50/100 ulp=99\n"));
}

TEST_CASE("an update gives an older baseline its symptoms, and keeps the notes on them") {
  CaseResult found = result("cos", Status::Fail, 5, 7);
  found.symptoms = {{"nan", parse_place("x=1..2").value(), 2},
                    {"nan", parse_place("x=2..4").value(), 3}};
  const std::string older = "fail    builtin/cos/float/default failed=5/100 ulp=7";
  CHECK(standing(older, found) == Standing::Known);
  CHECK(contains(updated(kHeader + older, run_of({found})), older + "\n  with nan: x=1..4 n=5\n"));
  const std::string annotated = older + "\n# above\nwith nan: x=1..2  # beside\n";
  CHECK(standing(annotated, found) == Standing::Worse);
  CHECK(contains(updated(kHeader + annotated, run_of({found})),
                 "# above\n" + older + "  # beside\n  with nan: x=1..4 n=5\n"));
  CHECK(standing("fail builtin/c*\nwith nan: anywhere\n", found) == Standing::Known);
  CHECK(standing("fail builtin/c*\nwith zero-sign: anywhere\n", found) == Standing::Worse);
}

TEST_CASE("older results, which have only kinds of failure, hold later ones to those") {
  CaseResult older = result("cos", Status::Fail, 5, 7);
  CaseResult later = older;
  older.kinds = {{"zero-sign", 5, {}}};
  for (const std::string kind : {"zero-sign", "nan"}) {
    later.symptoms = {{kind, parse_place("x=1..2").value(), 5}};
    CHECK(excesses_of(later, expectation_of(older), {.same = true}).empty() == (kind != "nan"));
  }
}

TEST_CASE("a bad baseline names the line and the cause") {
  const std::string header = kHeader;
  const auto [text, message] = GENERATE_COPY(table<std::string, std::string>({
      {"", "it is empty"},
      {"{\"format\": 1}", "b:1: a baseline is"},
      {"format 3\n", "newer clgauge"},
      {"format 1\nfail builtin/*\n", "b:2: a `platform` line"},
      {header + "fial builtin/*\n", "b:7: unknown keyword 'fial'; did you mean 'fail'?"},
      {header + "ok a/b\nwith nan: x=1\n", "b:8: a `with` line belongs below"},
      {header + "fail a/b\nwith x=1\n", "a kind of failure and a colon"},
      {header + "fail a/b\nwith nan: x=2..1\n", "does not start with a place"},
      {header + "fail a/b\nwith nan: x=1,\n", "does not start with a place"},
      {header + "fail a/b\nwith value: x=1 off=3\n", "neither n=N nor off=2^E"},
      {header + "fail cos\n", "a case id"},
      {header + "fail builtin/* a vendor bug\n", "start a note with #"},
      {header + "fail builtin/{cos/float/default\n", "braces"},
      {header + "fail builtin/cos}/float/default\n", "braces"},
      {header + "fail builtin/cos,sin/{float,half}/default\n", "inside braces"},
      {header + "fail a/b\ncrash a/b\n", "b:8: a/b is listed twice"},
      {header + "ok /" +
           boost::replace_all_copy(std::string(30, 'x'), "x", "{a,b,c,d,e,f,g,h,i,j,k,l}"),
       "million"},
  }));
  try {
    parse_baseline(text, "b");
    FAIL("accepted " << text);
  } catch (const UsageError& error) {
    INFO(error.what());
    CHECK(contains(error.what(), message));
  }
}

TEST_CASE("with a baseline, only a change makes a run red") {
  const Sandbox sandbox;
  const std::string run =
      "rm -rf out; clgauge run --function fabs,ceil --width 1 --flags default --samples 999 --out "
      "out ";
  const Json known = replacing("fabs(x)", "x == 3 ? 0 : fabs(x)");
  CHECK(sandbox.shell(run + "; clgauge baseline out --out known.txt", known).status == 0);
  const std::string held = run + "--baseline known.txt";

  const Finished same = sandbox.shell(held, known);
  CHECK(same.status == 0);
  CHECK(contains(same.out, "known    fabs"));
  const Finished worse = sandbox.shell(held, replacing("fabs(x)", "fabs(x) == 3 ? 0 : fabs(x)"));
  CHECK(worse.status == 1);
  CHECK(worse.at("fabs/float/default")["baseline"] == "worse");
  CHECK(worse.at("fabs/float/default")["repeated"] == true);
  const Finished fixed = sandbox.shell(held);
  CHECK(fixed.status == 0);
  CHECK(contains(fixed.out, "fixed    fabs"));

  Json no_doubles = known;
  no_doubles["device"] = {{"4144", ""},
                          {"4146", 0}};  // CL_DEVICE_EXTENSIONS, CL_DEVICE_DOUBLE_FP_CONFIG
  const Finished lost = sandbox.shell(held, no_doubles);
  CHECK(lost.status == 1);
  CHECK(contains(lost.out, "no longer checked: 2 cases"));

  Json hangs = known;
  hangs["launch"] = {{"if", "ceil"}, {"do", "hang"}};
  const Finished skipped =
      sandbox.shell("echo 'skip */ceil/* # hangs' >> known.txt; " + held, hangs);
  CHECK(skipped.status == 0);
  CHECK(contains(skipped.at("ceil/float/default")["reason"], "hangs"));
}

TEST_CASE("a finding that does not repeat is marked, and counts unless it is a listed flake") {
  const Sandbox sandbox;
  const std::string run =
      "rm -rf out once; clgauge run --case builtin/fabs/float/default --out out ";
  const Json flaky{{"launch", {{"if", "fabs"}, {"do", "crash once"}}}};
  sandbox.shell(run + "; clgauge baseline out --out known.txt");
  const Finished unlisted = sandbox.shell(run + "--baseline known.txt", flaky);
  CHECK(unlisted.status == 1);
  CHECK(unlisted.at("fabs/float/default")["repeated"] == false);
  CHECK(contains(unlisted.out, "did not repeat"));
  CHECK(sandbox.shell("echo 'flake */fabs/*' >> known.txt; " + run + "--baseline known.txt", flaky)
            .status == 0);
}

TEST_CASE("from a folder, only a baseline of the same driver version applies") {
  const Sandbox sandbox;
  const std::string run = "rm -rf out; clgauge run --case builtin/fabs/float/default --out out ";
  Json faults = replacing("fabs(x)", "x");
  CHECK(sandbox
            .shell(run + "; mkdir known; clgauge baseline out --out known/a.txt; " + run +
                       "--baseline known",
                   faults)
            .status == 0);
  faults["device"]["4141"] = "99.0";  // CL_DRIVER_VERSION
  CHECK(sandbox.shell(run + "--baseline known", faults).status == 1);
  CHECK(sandbox.shell(run + "--baseline known/a.txt", faults).status == 0);
}

TEST_CASE("compare names what is new, what is fixed, and an input that drifted") {
  const Sandbox sandbox;
  const std::string run =
      "clgauge run --function fabs,ceil,cbrt --type float --width 1 --flags default --out ";
  sandbox.shell(run + "old", replacing("fabs(x)", "x"));
  Json faults = replacing("ceil(x)", "floor(x)");
  faults["replace"].push_back(
      replacing("cbrt(x)", "x == 8 ? 2 + 0x1p-22f : cbrt(x)")["replace"][0]);
  sandbox.shell(run + "new", faults);
  const Finished changed = sandbox.shell("clgauge compare old new");
  INFO(changed.out);
  CHECK(changed.status == 1);
  CHECK(contains(changed.out, "new fail ceil: results match floor(x)"));
  CHECK(contains(changed.out, "fixed    fabs"));
  CHECK(contains(changed.out, "(0x1p+3) gave a closer result, and now 0x1.000002p+1"));
  const Finished unchanged = sandbox.shell("clgauge compare new new");
  CHECK(unchanged.status == 0);
  CHECK(contains(unchanged.out,
                 "0 new, 0 worse, 0 fixed, 1 still found, 0 no longer checked, 0 drifted"));
}

}  // namespace
}  // namespace clgauge::test
