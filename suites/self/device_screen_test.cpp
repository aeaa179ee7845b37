// The device's screen must change no result, and a broken one must be found out.
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

constexpr std::string_view kDistrusted = "the device's screen failed";

// A range needs 2^25 floats, or four binades, for the device to screen it.
Finished sweep_range(const std::string& arguments, const Json& faults) {
  const bool has_samples = contains(arguments, "--samples");
  return run(
      "--type float --flags default " + arguments + (has_samples ? "" : " --samples 4294967296"),
      faults);
}

const Json& cases_of(const Finished& finished) {
  return finished.results.at("devices").at(0).at("cases");
}

Json planting(const std::vector<std::pair<std::string, std::string>>& changes) {
  Json faults;
  for (const auto& [call, planted] : changes)
    faults["replace"].push_back(replacing(call, planted)["replace"][0]);
  return faults;
}

// PoCL then gets a GPU's buffers, work-items and kernels.
Json as_gpu(Json faults) {
  faults["device"]["4096"] = 4;  // CL_DEVICE_TYPE is CL_DEVICE_TYPE_GPU
  return faults;
}

Finished screened_as_on_host(const std::string& arguments, const Json& faults) {
  Finished screened = sweep_range(arguments, faults);
  CHECK(!contains(screened.out, std::string(kDistrusted)));
  // The host would have taken over, with the same results.
  CHECK(!contains(screened.out, "the process died"));
  CHECK(Json::diff(cases_of(sweep_range(arguments + " --host-only", faults)), cases_of(screened)) ==
        Json::array());
  return screened;
}

TEST_CASE("the device's screen finds a single wrong result, whatever its kind") {
  const Finished found = screened_as_on_host(
      "--width 1 --range -1024:-16 --function exp,exp2,log,tan,tgamma,cbrt,ilogb",
      planting({{"exp(x)", "x == -0x1.234568p+5f ? as_float(as_int(exp(x)) + 5) : exp(x)"},
                {"exp2(x)", "x == -0x1.234568p+9f ? 0x1p-147f : exp2(x)"},
                {"log(x)", "x == -0x1.234568p+8f ? INFINITY : log(x)"},
                {"tan(x)", "x == -0x1.234568p+9f ? as_float(as_int(tan(x)) - 9) : tan(x)"},
                {"tgamma(x)",
                 "x == -301 ? 0 : x == floor(x) ? NAN : x < -48 ? 0 : (float)tgamma((double)x)"},
                {"cbrt(x)", "x == -0x1.234568p+6f ? results[i] : cbrt(x)"},
                {"ilogb(x)", "x == -0x1.234568p+7f ? 8 : ilogb(x)"}}));
  for (const Json& result : cases_of(found)) {
    INFO(result["id"]);
    CHECK(result["checked"] == 6 * (1 << 23) + 1);
    CHECK(result["failed"] == 1);
  }
  CHECK(found.at("tgamma/float/default")["worst"]["inputs"][0] == "-0x1.2dp+8");
  CHECK(found.at("cbrt/float/default")["kinds"][0]["kind"] == "unwritten");
}

TEST_CASE("the device's screen counts a driver that is wrong throughout as the host does") {
  const Finished found = screened_as_on_host(
      "--width 1 --range 0x1p23:0x1p28 --function "
      "log,sinpi,acos,sqrt,cosh,frexp,native_log,native_exp",
      planting({{"log(x)", "log2(x)"},
                {"sinpi(x)", "-0.0f"},
                {"acos(x)", "x"},
                {"sqrt(x)", "NAN"},
                {"cosh(x)", "MAXFLOAT"},
                {"frexp(x, &second)", "frexp(2 * x, &second)"},
                {"native_log(x)", "1.001f * log(x)"}}));
  for (const std::string function : {"log", "sinpi", "acos", "sqrt", "cosh", "frexp"})
    CHECK(found.at(function + "/float/default")["failed"] == 5 * (1 << 23) + 1);
  CHECK(found.at("native_log/float/default")["beyond_bound"] == 5 * (1 << 23) + 1);
  CHECK(found.status_of("native_exp/float/default") == "skip");
}

TEST_CASE("the device's screen serves every width, and relaxed and flushing rules") {
  const Finished found = run(
      "--type float --samples 4294967296 --flags default,fast-relaxed,denorms-zero --width 3,16 "
      "--range 0.125:2.5 --function log",
      as_gpu(replacing("log(x)", "x == 0x1.234568p-2f ? log(x) * 1.001f : log(x)")));
  CHECK(!contains(found.out, std::string(kDistrusted)));
  REQUIRE(cases_of(found).size() == 6);
  for (const Json& result : cases_of(found)) CHECK(result["failed"] == 1);
}

TEST_CASE("the device's screen judges samples of pow as the host does") {
  const std::string arguments = "--width 1 --function pow --samples 34000000";
  // Each clause spoils a few results of one kind.
  const Json planted = replacing(
      "pow(x, y)",
      "get_global_id(0) % 12288 != 12 || (as_uint(x) + as_uint(y)) * 2654435761u > 0x8000000 ? "
      "pow(x, y) "
      ": isnan(pow(x, y)) ? 1 : pow(x, y) == 0 ? 0x1p-144f : as_float(as_int(pow(x, y)) - 19)");
  CHECK(screened_as_on_host(arguments, as_gpu(planted)).at("pow/float/default")["failed"] > 50);
  Json blind = as_gpu(replacing("pow(x, y)", "x"));
  blind["replace"].push_back({"sort_share(&piece)", "kNear"});
  CHECK(contains(sweep_range(arguments, blind).out, std::string(kDistrusted)));
}

TEST_CASE("the device's screen counts powers that are mostly wrong as the host does") {
  const std::string arguments = "--width 1 --function pow --samples 34000000";
  const std::string wrong = GENERATE("x - y", "1.001f * pow(x, y)", "x > 4 ? NAN : 0");
  INFO(wrong);
  const Json planted = as_gpu(replacing("pow(x, y)", wrong));
  CHECK(screened_as_on_host(arguments, planted).at("pow/float/default")["failed"] > 10'000'000);
}

TEST_CASE("a device's screen that miscounts wrong powers is found out") {
  Json faults = as_gpu(replacing("pow(x, y)", "x - y"));
  faults["replace"].push_back({"values += kind == kValue", "values += kind == kValue && i != 99"});
  CHECK(contains(sweep_range("--width 1 --function pow --samples 68000000", faults).out, "audit"));
}

TEST_CASE("a device's screen that is broken changes no result") {
  const std::string arguments = "--width 1 --range 1:17 --function sqrt";
  const Json planted = replacing("sqrt(x)", "x == 0x1.234568p+3f ? 3 : sqrt(x)");
  const Finished on_host = sweep_range(arguments + " --host-only", planted);
  REQUIRE(on_host.at("sqrt/float/default")["failed"] == 1);
  const auto rewritten = [&](const std::string& text, const std::string& broken) {
    Json faults = planted;
    faults["replace"].push_back({text, broken});
    return faults;
  };
  const auto misbehaving = [&](const std::string& step, const std::string& action) {
    Json faults = planted;
    faults[step] = {{"if", "sift"}, {"do", action}};
    return faults;
  };
  const std::vector<std::pair<Json, std::string>> sabotage{
      {rewritten("sort_share(&piece)", "kNear"), "it passed a planted wrong result"},
      {rewritten("sort_share(&piece)", "kFar"), "audit"},
      {rewritten("rank / GAP + 1;", "rank / GAP;"), "it made the wrong inputs"},
      {misbehaving("launch", "error"), "CL_OUT_OF_RESOURCES"},
      {misbehaving("launch", "crash"), "the process died"},
      {misbehaving("launch", "nothing"), ""},
      {misbehaving("build", "error"), ""}};
  for (const auto& [faults, note] : sabotage) {
    INFO(faults);
    const Finished finished = sweep_range(arguments, faults);
    CHECK(cases_of(finished) == cases_of(on_host));
    CHECK(contains(finished.out, note));
  }
}

TEST_CASE("no write outlives its source, whichever launch of a screened sweep fails") {
  const std::string kernel = GENERATE("none", "make_inputs", "fill", "sift", "probe_");
  const Finished finished =
      sweep_range("--width 1 --range 1:17 --function sqrt",
                  as_gpu({{"late_writes", true}, {"launch", {{"if", kernel}, {"do", "error"}}}}));
  INFO(kernel << '\n' << finished.out);
  CHECK(contains(finished.out, "CL_OUT_OF_RESOURCES") == (kernel != "none"));
  CHECK(!contains(finished.out, "the process died"));
}

}  // namespace
}  // namespace clgauge::test
