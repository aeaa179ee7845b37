// `check` gives one of three answers: the driver is wrong, the kernel is wrong, or all is legal.
#include "harness/base/text.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

const std::string kCheckedCase = "check/k/no-std";

std::string kernel_with(const std::string& body) {
  return "__kernel void k(__global float* out, __global const float* x) {\n  const int i = "
         "get_global_id(0);\n  " +
         body + "\n}\n";
}

Finished check_body(const std::string& body, const std::string& more = "",
                    const Json& faults = Json::object()) {
  return check(kernel_with(body), "--global 8 --arg 'out[8]=out' --arg 'x[8]=range(1,8)' " + more,
               faults);
}

void expect_refusal(const Finished& finished, const std::string& words) {
  INFO(finished.out << finished.err);
  CHECK(finished.status == 2);
  CHECK(contains(finished.err, words));
}

TEST_CASE("check: a kernel at fault is invalid, with its line and element, and is never launched") {
  const auto [body, words] = GENERATE(table<std::string, std::string>({
      {"out[i] += x[i];", "k.cl:3: work-item 0 reads out[0] before anything has written it"},
      {"float t; if (i < 3) t = 1; out[i] = 2 * t;", "reads t before"},
      {"float a[2]; a[0] = 1; out[i] = a[i & 1];", "reads a[1] before"},
      {"out[i] = x[i + 1];", "k.cl:3: work-item 7 reads x[8], which is out of bounds"},
      {"out[i - 1] = 1;", "writes out[-1], which is out of bounds"},
      {"out[i / 2] = x[i];", "writes out[0] in a race with work-item 0"},
      {"__local float s[8]; s[i] = i; barrier(CLK_GLOBAL_MEM_FENCE); out[i] = s[7 - i];",
       "no barrier on local memory"},
      {"if (i > 3) barrier(CLK_LOCAL_MEM_FENCE); out[i] = 1;", "a barrier that another work-item"},
      {"out[i] = (i + 1) * 0x7fffffff;", "overflows a signed integer"},
      {"out[i] = (*(__global const float4*)(x + 1)).x;", "aligned to 16 bytes"},
  }));
  const Finished finished = check_body(body, "", {{"launch", {{"if", "k"}, {"do", "crash"}}}});
  INFO(finished.out << finished.err);
  CHECK(finished.status == 1);
  CHECK(finished.status_of(kCheckedCase) == "invalid");
  CHECK(contains(finished.at(kCheckedCase)["reason"], words));
  CHECK(contains(finished.out, "no driver is to blame"));
}

TEST_CASE("check: a NaN is invalid only under the flags that rule it out") {
  const Finished finished = check_body("out[i] = sqrt(x[i] - 3);", "--flags no-std,finite-math");
  CHECK(finished.status_of(kCheckedCase) == "pass");
  CHECK(finished.status_of("check/k/finite-math") == "invalid");
}

TEST_CASE("check: what only rounding could make invalid, or makes meaningless, is inconclusive") {
  const auto [body, words] = GENERATE(table<std::string, std::string>({
      {"out[i] = x[(int)(x[7] / x[0])];", "depending on rounding"},
      {"float y = x[i] / 9;\n  for (int n = 0; n < 60; n++) y = 3.9f * y * (1 - y);\n  out[i] = y;",
       "it grew at k.cl:4"},
      {"while (x[i] > 0) {}", "the limit of 134,217,728 steps"},
  }));
  const Finished finished = check_body(body);
  INFO(finished.out << finished.err);
  CHECK(finished.status == 3);
  CHECK(finished.status_of(kCheckedCase) == "inconclusive");
  CHECK(contains(finished.out, words));
}

TEST_CASE("check: a branch that rounding could send either way permits both, and nothing between") {
  const std::string body = "if (x[i] / x[i] >= 1) out[i] = 5; else out[i] = -5;";
  CHECK(check_body(body).status == 0);
  CHECK(check_body(body, "", rewriting(">= 1", "> 1")).status == 0);
  CHECK(check_body(body, "", rewriting("= 5;", "= 0;")).status == 1);
}

TEST_CASE("check: valid kernels that look odd pass") {
  const std::string body =
      GENERATE(as<std::string>(),
               "#if __OPENCL_VERSION__ < 200 || __OPENCL_C_VERSION__ < 120\n  return;\n#endif\n  "
               "out[i] = 1;",
               "#define HAS defined(cl_khr_gl_msaa_sharing)\n#if HAS || \\\n  "
               "defined(cl_khr_mipmap_image)\n  return;\n#endif\n  out[i] = 1;",
               "if (i == 0) out[0] = 1; if (i == 1) out[4] = 2;\n  if (i == 2) { out[1] = 3; "
               "out[5] = ((__global float4*)out)[0].y; }",
               "float4 u; u.xy = x[i]; const float4 v = (int4)(-1, -1, 0, 0) ? u : (float4)2; "
               "out[i] = v.x + v.w;",
               "float4 u; u.xyz = x[i]; if (i < 2) vstore4(u, i, out);",
               "__local float t[8]; out[i] = (t + i) - t + ((x + 3) - x);",
               "const int j = (int)(x[i] / x[0]); out[i] = j < 8 ? x[j] : 8;",
               "out[i] = (int)(x[i] / 9 * 1e9f) >> 8;");
  const Finished finished = check_body(body);
  INFO(body << '\n' << finished.out << finished.err);
  CHECK(finished.status_of(kCheckedCase) == "pass");
}

TEST_CASE("check: a pragma that permits reordering frees its own block, and nothing else") {
  const std::string sum = "(t = x[i] * 0.1f + 1e3f) - 1e3f";
  const std::string freed =
      "float t; {\n#pragma clang fp reassociate(on)\n  out[i] = " + sum + "; }\n";
  const Json reordered = rewriting(sum, "x[i] * 0.1f");
  CHECK(check_body(freed, "", reordered).status_of(kCheckedCase) == "measured");
  CHECK(check_body(freed + "out[i] = " + sum + ";", "", reordered).status_of(kCheckedCase) ==
        "fail");
}

TEST_CASE("check: lost and stray stores fail, and a store of the poison itself does not") {
  CHECK(check_body("out[i] = x[i];", "", rewriting("out[i] =", "if (i != 5) out[i] ="))
            .diagnosis_of(kCheckedCase) == "results were never written");
  CHECK(contains(check_body("if (i < 7) out[i] = 1;", "", rewriting("i < 7", "i < 8"))
                     .diagnosis_of(kCheckedCase),
                 "does not write has changed"));
  CHECK(check_body("out[i] = as_float(0xa5a5a5a5);").status == 0);
}

TEST_CASE("check: a call that gives a constant is not taken for another function") {
  const auto diagnosis_with = [](const std::string& planted) {
    const Finished finished = check_body("out[i] = sqrt(20.7f + i) * x[i] + 1.5f * x[i];", "",
                                         rewriting("sqrt(20.7f + i)", planted));
    REQUIRE(finished.status_of(kCheckedCase) == "fail");
    return finished.diagnosis_of(kCheckedCase);
  };
  // erfc is 0 there, and erf is 1.
  CHECK(!contains(diagnosis_with("0.0f"), "in the place of"));
  CHECK(!contains(diagnosis_with("1.0f"), "in the place of"));
  CHECK(contains(diagnosis_with("cbrt(20.7f + i)"), "cbrt(x) in the place of sqrt(x)"));
}

TEST_CASE("check: the language that numeric kernels use") {
  const Sandbox sandbox;
  const Finished finished = sandbox.shell("clgauge check " CLGAUGE_SOURCE_DIR
                                          "/suites/self/language.cl --out out --flags no-std");
  INFO(finished.out << finished.err);
  CHECK(finished.status_of("check/language/no-std") == "pass");
  CHECK(finished.at("check/language/no-std")["checked"] > 900);
}

TEST_CASE("check: two devices, and whether their disagreement is legal") {
  const Sandbox sandbox;
  const auto verdict = [&](const std::string& planted) {
    Json faults = rewriting("a * b + c", planted);
    faults["only_device"] = "basic";
    return sandbox
        .shell(
            "rm -rf out; POCL_DEVICES='pthread basic' clgauge check --expr 'a * b + c' --var "
            "'float a=uniform(1,2)' "
            "--var 'float b={1.1,1.7}' --var 'float c=-1' --samples 64 --flags no-std --out out",
            faults)
        .out;
  };
  CHECK(contains(verdict("(float)((double)a * b) + c"), "The devices disagree, and that is legal"));
  const std::string wrong = verdict("a * b + c + 1e-5f");
  CHECK(contains(wrong, "not legal: rounding cannot explain the results of device 0 (basic"));
  CHECK(contains(wrong, "true value"));
  CHECK(contains(wrong, "<- outside"));
}

TEST_CASE("check: every result is called legal only if every result was held to a bound") {
  const auto [body, more, words] = GENERATE(table<std::string, std::string, std::string>({
      {"out[i] = x[i];", "", "every result is legal"},
      {"out[i] = x[i];", "--samples 4", "4 outputs were held to a bound"},
      {"out[i] = i == 0 ? (x[i] / 3 - 1.0f / 3) * 1e9f : x[i];", "",
       "7 outputs were held to a bound"},
      {"out[i] = native_exp(x[i]);", "", "only checked for gross errors"},
  }));
  const Finished finished = check_body(body, more);
  INFO(finished.out << finished.err);
  CHECK(contains(finished.out, words));
  CHECK(contains(finished.out, "every result is legal") == words.starts_with("every"));
}

TEST_CASE("check: a missing argument gets the signature, and a line that works") {
  const Sandbox sandbox;
  write(sandbox, "k.cl", kernel_with("out[i] = x[i];"));
  const Finished finished = sandbox.shell("clgauge check k.cl --global 8");
  expect_refusal(finished, "__kernel void k(__global float* out, __global const float* x)");
  const std::string options = trimmed(finished.err.substr(finished.err.rfind("--kernel")));
  CHECK(sandbox.shell("clgauge check k.cl --flags no-std " + options).status == 0);
}

TEST_CASE("check: bad input is refused, with its cause") {
  expect_refusal(check_body("out[i] = y;"), "k.cl:3:12: error: use of undeclared identifier 'y'");
  expect_refusal(check_body("atomic_xchg(out, 1.0f);"), "k.cl:3: clgauge cannot model atomic_xchg");
  expect_refusal(check("__kernel void k(__read_only image2d_t picture) {}", "--global 1"),
                 "cannot model the argument picture");
  const auto with = [](const std::string& arguments) {
    return check(kernel_with("out[i] = x[i];"), "--arg 'out[8]=out' " + arguments);
  };
  expect_refusal(with("--global 8 --arg 'x[2^30]=1'"), "limit of 256 MiB");
  expect_refusal(with("--global 99999,99999 --arg 'x[8]=1'"), "limit of 2^30");
  expect_refusal(with("--global 8 --local 3 --arg 'x[8]=1'"), "does not divide");
  expect_refusal(with("--global 8 --arg x=1"), "say how many elements");
  expect_refusal(with("--global 8 --arg 'x[2]={1,2,3}'"), "holds 2 numbers, but is given 3");
  expect_refusal(with("--global 8 --arg 'x[8]=1e40'"), "not a value of the type float");
  expect_refusal(with("--global 8 --arg 'x[8].y=1'"), "has no field .y");
  expect_refusal(with("--global 8 --arg 'x[8]=uniform(1)'"), "two finite numbers");
  expect_refusal(with("--global 8 --arg 'x[8]=file(none.txt)'"), "cannot read none.txt");
}

TEST_CASE("check: files as Windows saves them, includes and definitions") {
  const Sandbox sandbox;
  sandbox.shell("mkdir headers");
  write(sandbox, "headers/scale.h",
        "\xEF\xBB\xBF#pragma once\r\n#define SCALED(v) \\\r\n  (FACTOR * (v))\r\n");
  write(sandbox, "x.csv",
        "\xEF\xBB\xBF"
        "1.5,2\r\n3;4\r\n");
  write(sandbox, "k.cl",
        "\xEF\xBB\xBF// @Global 4\r\n// @arg x[4]=File(x.csv)\r\n#if 0\r\n#include "
        "\"scale.h\"\r\n#endif\r\n#include "
        "<scale.h>\r\n" +
            kernel_with("#ifndef cl_khr_int64_base_atomics\r\n  return;\r\n#endif\r\n  out[i] = "
                        "SCALED(x[i]);"));
  const Finished finished = sandbox.shell(
      "clgauge check k.cl -I headers -DFACTOR=3 --arg 'out[4]=OUT' --flags no-std --out out");
  INFO(finished.out << finished.err);
  CHECK(finished.status == 0);
  CHECK(finished.at(kCheckedCase)["outputs"][0]["got"] == "0x1.2p+2");
}

TEST_CASE(
    "check: without Clang, shipped and translated kernels run, and others say what they need") {
  const Sandbox sandbox;
  const std::string without = "CLGAUGE_CLANG=no-such-clang clgauge ";
  CHECK(sandbox.shell(without + "run --case kernel/dct/default").status == 0);
  const Finished refused = sandbox.shell(without + "check " + probe_file("dct"));
  CHECK(refused.status == 3);
  CHECK(contains(refused.err, "no-such-clang, which CLGAUGE_CLANG names, is not installed"));
  CHECK(sandbox
            .shell("clgauge translate " + probe_file("dct") + " --out dct.json && " + without +
                   "check dct.json --flags default")
            .status == 0);
  const std::string generated = without + "run --case kernel/generated-1/default";
  CHECK(contains(sandbox.shell(generated).out, "skipped 1 case"));
  CHECK(sandbox
            .shell("clgauge translate generated-1 --out ready && CLGAUGE_TRANSLATIONS=ready " +
                   generated)
            .status == 0);
}

TEST_CASE("check: a sampled kernel says so, and its crash accuses nobody") {
  const std::string arguments = "--global 512 --arg 'out[512]=out' --arg 'x[512]=1' --samples 16";
  CHECK(contains(check(kernel_with("out[i] = x[i];"), arguments).out,
                 "judged on a sample of 16 of 512 work-items"));
  CHECK(
      check(kernel_with("out[i] = x[i];"), arguments, {{"launch", {{"if", "k"}, {"do", "crash"}}}})
          .status_of(kCheckedCase) == "inconclusive");
  CHECK(check(kernel_with("out[i] = x[i + 1];"), arguments).status_of(kCheckedCase) == "invalid");
}

}  // namespace
}  // namespace clgauge::test
