// How a user's .cl file is read: its includes, its macros, and the faults that show in its text.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <format>
#include <random>

#include "harness/base/text.hpp"
#include "harness/translate/source_file.hpp"
#include "harness/translate/source_lines.hpp"
#include "harness/translate/translate.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

const std::string kPlainCase = "check/k/no-std";
const std::string kNoClang = "CLGAUGE_CLANG=no-such-clang ";

// The body starts five lines after `before`.
std::string source_with(const std::string& before, const std::string& body) {
  return before + "// @global 4\n// @arg out[4]=out\n// @arg x[4]=range(1,4)\n" +
         "kernel void k(global int* out, global const int* x) {\nint i = get_global_id(0);\n" +
         body + "\n}\n";
}

Finished check_in(const Sandbox& sandbox, const std::string& arguments,
                  const Json& faults = Json::object(), const std::string& environment = "") {
  return sandbox.shell(std::format("rm -rf out; {}clgauge check {} --flags no-std --out out",
                                   environment, arguments),
                       faults);
}

std::string first_output(const Finished& finished) {
  INFO(finished.out << finished.err);
  REQUIRE(finished.status_of(kPlainCase) == "pass");
  return finished.at(kPlainCase)["outputs"][0]["got"];
}

Json with_driver_macro(const std::string& definition) {
  return {{"add_option", " -D" + definition}};
}

TEST_CASE("sources: every valid way to include works, and lines keep their numbers") {
  const std::string start = GENERATE(
      as<std::string>(), "#include \"lib/a.h\"\n\n\n", "#define A <lib/a.h>\n#include A\n\n",
      "/* a\n b */ # /* c */ include \"lib/a.h\" /* d\n */\n", "#inc\\\nlude \\\n\"lib\\a.h\"\n",
      "#if __has_include(\"lib/a.h\")\n%:include \"lib/a.h\"\n#endif\n",
      "#include \"lib/b.h\"\n#include \"lib/a.h\"\n#include \"lib/b.h\"\n");
  const Sandbox sandbox;
  sandbox.shell("mkdir lib");
  write(sandbox, "lib/a.h",
        "#ifndef A_H\n#define A_H\n#include \"b.h\"\nint at(global const int* x, int i) {\n"
        "return x[i]; }\n#endif");
  write(sandbox, "lib/b.h", "#pragma once\n#include \"a.h\"\nenum { SEVEN = 7 }; // last");
  INFO(start);
  write(sandbox, "k.cl", source_with(start, "out[i + OVER] = SEVEN * at(x, i + PAST);"));
  const Finished sound = check_in(sandbox, "k.cl -DOVER=0 -DPAST=0");
  CHECK(first_output(sound) == "7");
  CHECK(contains(sound.out, "Read lib/a.h\nRead lib/b.h\n"));
  CHECK(contains(check_in(sandbox, "k.cl -DOVER=1 -DPAST=0").out, "k.cl:9: work-item 3 writes"));
  CHECK(contains(check_in(sandbox, "k.cl -DOVER=0 -DPAST=1").out, "a.h:5: work-item 3 reads"));
}

TEST_CASE("sources: any tangle of headers gives the tokens that Clang reads in place") {
  std::mt19937 random(Catch::rngSeed());
  const auto tokens_of = [](const ClangRun& run) {
    REQUIRE(run.succeeded);
    return words_of(run.output);
  };
  for (int round = 0; round < 6; ++round) {
    const ScratchFolder folder;
    for (int file = 0; file < 4; ++file) {
      const bool is_guarded = random() % 2 == 0;
      std::string text =
          is_guarded ? std::format("#ifndef G{0}\n#define G{0}\n", file) : "#pragma once\n";
      for (int piece = 0; piece < 4; ++piece) {
        const std::string include = std::format("#include \"{}.h\"\n", random() % 4);
        const std::array pieces{include, "#if 0\n" + include + "#endif\n",
                                "/*\n" + include + "*/\n",
                                "#ifdef cl_khr_fp64\n" + include + "#else\nsingle\n#endif\n",
                                "#ifndef cl_khr_fp64\n" + include + "#endif\n"};
        text +=
            std::format("{}word{}{} __LINE__\n", pieces.at(random() % pieces.size()), file, piece);
      }
      write_file(folder.path() / std::format("{}.h", file), text + (is_guarded ? "#endif\n" : ""));
    }
    write_file(folder.path() / "k.cl", "#include \"0.h\"\n#include \"3.h\"\nend __LINE__\n");
    const std::string whole = self_contained_source(folder.path() / "k.cl", {}).source;
    INFO(whole);
    for (const std::string start : {"", "#undef cl_khr_fp64\n"}) {
      CHECK(tokens_of(preprocess(start + whole, {"-P"})) ==
            tokens_of(preprocess(start + "#include <k.cl>\n", {"-P", "-I", folder.path()})));
    }
  }
}

TEST_CASE(
    "sources: a kernel takes no file from outside its folders, and none that it does not use") {
  const auto [start, words] = GENERATE(table<std::string, std::string>({
      {"#include \"../private/data.h\"\n", "k.cl:1 includes private/data.h, which is outside"},
      {"#include \"link.h\"\n", "add -I private"},
      {"#include \"linked/data.h\"\n", "add -I private"},
      {"#include \".hidden/data.h\"\n", "which is hidden"},
      {"// @arg x[4]=file(../private/data.h)\n", "reads private/data.h, which is outside"},
      {"// @arg x[4]=file(link.h)\n", "add -I private"},
      {"constant char s[] = {\n#embed \"../private/data.h\"\n};\n", "k.cl:2"},
      {"#include \"absent.h\"\n", "k.cl:1:2: error: 'absent.h' file not found"},
      {"#if 0\n#include \"../private/data.h\"\n#include \"beside.h\"\n#endif\n", ""},
      {"#ifdef NEVER\n#include \"beside.h\"\n#endif\n", ""},
  }));
  const Sandbox sandbox;
  sandbox.shell(
      "mkdir -p private got/.hidden; for f in private/data.h got/.hidden/data.h got/beside.h; do "
      "echo '// 31337' >$f; done; ln -s ../private/data.h got/link.h; ln -s ../private got/linked");
  write(sandbox, "got/k.cl", source_with(start, "out[i] = x[i];"));
  const Finished finished = sandbox.shell("clgauge translate got/k.cl --out k.json && cat k.json");
  INFO(start << finished.err);
  CHECK(finished.status == (words.empty() ? 0 : 2));
  CHECK(contains(finished.err, words));
  CHECK(!contains(finished.out + finished.err, "31337"));
}

TEST_CASE("sources: -I lets a kernel reach a folder, and each file that it takes is named") {
  const Sandbox sandbox;
  sandbox.shell(
      "mkdir common kernels; echo '#define TEN 10' >common/x.h; echo 5 6 7 8 >common/x.txt");
  write(sandbox, "kernels/k.cl",
        source_with("#include \"../common/x.h\"\n", "out[i] = TEN * x[i];") +
            "// @arg x[4]=file(../common/x.txt)\n");
  const Finished finished = check_in(sandbox, "kernels/k.cl -I common");
  CHECK(first_output(finished) == "50");
  CHECK(contains(finished.out, "Read common/x.h\nRead common/x.txt\n"));
}

TEST_CASE("sources: assembly, which can read files too, reaches no driver") {
  const Finished finished =
      check(source_with("#ifndef CLGAUGE_REFERENCE\n__asm__(\".incbin \\\"k.cl\\\"\");\n#endif\n",
                        "out[i] = 1;"),
            "", {{"build", {{"if", "incbin"}, {"do", "crash"}}}});
  CHECK(finished.status_of(kPlainCase) == "inconclusive");
  CHECK(contains(finished.out, "the file has assembly"));
}

TEST_CASE("sources: no spelling of an include survives in a received source") {
  const std::string spelling =
      GENERATE(as<std::string>(), "#include", "/*\n*/ #/*\n*/include", "%:import",
               "?\?=include_next", "#inc\\\nlude", "#in?\?/ \ncl\\\r\nude", "%\\\n:include",
               "#warning /*\n#include", "int a;\r#include", "\f\v#include");
  const ScratchFolder folder;
  write_file(folder.path() / "private.h", "leaked\n");
  const std::string source = std::format("{} \"{}/private.h\"\n", spelling, folder.path().string());
  INFO(spelling);
  REQUIRE(contains(preprocess(source, {}).output, "leaked"));
  const std::string safe = without_file_access(source);
  CHECK(!contains(preprocess(safe, {}).output, "leaked"));
  CHECK(without_file_access(safe) == safe);
}

TEST_CASE("macros: a compiler is asked for just what the source leaves to it") {
  const auto [source, asked] = GENERATE(table<std::string, MacroQuestions>({
      {"#define N 2\n#if N > 1\n#endif\n// #ifdef X\n", {}},
      {"#line 1 \"a.h\"\n#ifndef A_H\n#define A_H\n#define N 1\n#endif\n#if N\n#endif\n", {}},
      {"#define HAS (V > 1 && defined(W))\n#if HAS\n#endif\n", {{"V", true}, {"W", false}}},
      {"#ifdef A\n#define B\n#elif defined B\n#endif\n", {{"A", false}, {"B", false}}},
      {"int v = __OPENCL_VERSION__ + __LINE__;\n", {{"__OPENCL_VERSION__", true}}},
      {"#ifndef M_PI\n#endif\nfloat f = M_PI;\n", {{"M_PI", false}}},
  }));
  INFO(source);
  CHECK(macro_questions(source) == asked);
}

TEST_CASE("macros: the reference reads the branches and headers that the driver compiles") {
  const Sandbox sandbox;
  write(sandbox, "vendor.h", "#if VENDOR_LANES > 4\n#define LAST VENDOR_LANES\n#endif\n");
  write(sandbox, "k.cl",
        source_with(
            "#if defined(VENDOR_LANES)\n#include \"vendor.h\"\n#else\n#define LAST 1\n#endif\n",
            "out[i] = LAST;"));
  const Finished plain = check_in(sandbox, "k.cl");
  CHECK(first_output(plain) == "1");
  CHECK(!contains(json_text(plain.results), "VENDOR_LANES > 4"));
  CHECK(first_output(check_in(sandbox, "k.cl", with_driver_macro("VENDOR_LANES=8"))) == "8");

  CHECK(first_output(check(source_with("#define HAS(name) cl_intel_##name\n",
                                       "out[i] = 1;\n#if HAS(subgroups)\nout[i] = 2;\n#endif"),
                           "")) == "1");

  const Finished overrun =
      check(source_with("", "#if __OPENCL_C_VERSION__ >= 200\ni++;\n#endif\nout[i] = 1;"),
            "--flags no-std,default");
  CHECK(overrun.status_of("check/k/default") == "invalid");
  CHECK(first_output(check(source_with("", "out[i] = __OPENCL_VERSION__;"), "")) == "300");
  CHECK(first_output(check(source_with("#define HAS(f) __has_builtin(f)\n",
                                       "#if HAS(__builtin_elementwise_exp10) || "
                                       "!HAS(__builtin_clz)\ni = 3 - i;\n#endif\nout[i] = 5 + "
                                       "get_global_id(0) % 3;"),
                           "")) == "5");
}

TEST_CASE("macros: a compiler that does not tell them is not accused, nor asked without need") {
  const Json silent{{"build", {{"if", "clgauge_macros"}, {"do", "crash"}}}};
  CHECK(check(source_with("#ifdef V\n#endif\n", "out[i] = 1;"), "", silent).status_of(kPlainCase) ==
        "inconclusive");
  CHECK(first_output(check(source_with("#ifdef V\n#endif\n", "out[i] = 1;"), "-DV", silent)) ==
        "1");
}

TEST_CASE("macros: without Clang, a translation serves only the macros that it was made for") {
  const Sandbox sandbox;
  write(sandbox, "k.cl",
        source_with("", "out[i] = __OPENCL_VERSION__;\n#ifdef VENDOR\nout[i] = 2;\n#endif"));
  REQUIRE(sandbox.shell("clgauge translate k.cl --out k.json").status == 0);
  CHECK(first_output(check_in(sandbox, "k.json", Json::object(), kNoClang)) == "300");
  const Finished other = check_in(sandbox, "k.json", with_driver_macro("VENDOR"), kNoClang);
  CHECK(other.status_of(kPlainCase) == "inconclusive");
  CHECK(contains(other.out, "VENDOR is defined"));
  CHECK(first_output(check_in(sandbox, "k.json", with_driver_macro("VENDOR"))) == "2");
}

TEST_CASE("macros: those that 0.2.0 pinned in a translation are the device's again") {
  KernelProbe old{"", "#undef __VENDOR\n#line 1 \"k.cl\"\n" +
                          source_with("", "out[i] = 1;\n#ifdef __VENDOR\nout[i] = 2;\n#endif")};
  translate_for_all_devices(old);
  const Sandbox sandbox;
  old.global = {4};
  old.arguments = {"out[4]=out", "x[4]=1"};
  write(sandbox, "k.json", json_text({{"format", 1}, {"kernel", old}}));
  CHECK(first_output(check_in(sandbox, "k.json", Json::object(), kNoClang)) == "1");
  CHECK(first_output(check_in(sandbox, "k.json", with_driver_macro("__VENDOR"))) == "2");
}

TEST_CASE("macros: a bundle holds the branch that failed") {
  const Sandbox sandbox;
  write(sandbox, "k.cl",
        source_with("", "#ifdef VENDOR\nout[i] = mul24(x[i], 7);\n#else\nout[i] = 1;\n#endif"));
  Json faults = rewriting("mul24(", "hadd(");
  faults.update(with_driver_macro("VENDOR"));
  REQUIRE(check_in(sandbox, "k.cl", faults).status_of(kPlainCase) == "fail");
  const Finished finished = sandbox.shell("clgauge repro out check/k/no-std --out bundle", faults);
  INFO(finished.out << finished.err);
  CHECK(contains(read(sandbox, "bundle/kernel.cl"), "mul24("));
  CHECK(!contains(read(sandbox, "bundle/kernel.cl"), "VENDOR"));
}

TEST_CASE(
    "source faults: a refusal is the driver's fault only if the kernel is shown to be valid") {
  const auto [before, body, status, words] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"", "int step = 1; out[i] = step * INFINITY > 0;", "error", "a valid kernel does not"},
          {"", "out = (global char*)out; out[i] = 1;", "inconclusive", "k.cl:6: incompatible"},
          {"", "out[i] = ({ 1; });", "inconclusive", "GNU statement expression"},
          {"", "int quad = 1; out[i] = quad;", "inconclusive", "quad is reserved"},
          {"", "__typeof__(i) n = 1; out[i] = n;", "inconclusive", "__typeof__ is reserved"},
          {"__attribute__((overloadable)) int f(int n) { return n; }\n", "out[i] = f(1);",
           "inconclusive", "no attribute overloadable"},
          {"inline int f(int n) { return n; }\n", "out[i] = f(1);", "inconclusive", "f has no def"},
          {"", "local int big[1 << 24]; big[i] = 1; out[i] = big[i];", "skip", "local memory"},
      }));
  const Finished finished =
      check(source_with(before, body), "", {{"build", {{"if", "void k("}, {"do", "error"}}}});
  INFO(body << '\n' << finished.out << finished.err);
  CHECK(finished.status_of(kPlainCase) == status);
  CHECK(contains(finished.at(kPlainCase)["reason"], words));
}

TEST_CASE("source faults: ill-typed code is judged if it builds, and is at fault if not") {
  const std::string source = source_with("", "out = (global char*)out; out[i] = 3;");
  CHECK(first_output(check(source, "")) == "3");
  const Finished refused =
      check(source, "",
            rewriting("#line 1",
                      "#pragma clang diagnostic error \"-Wincompatible-pointer-types\"\n#line 1"));
  CHECK(refused.status_of(kPlainCase) == "invalid");
  CHECK(contains(refused.out, "k.cl:6: incompatible pointer types"));
}

TEST_CASE("source faults: a name that the driver has too accuses nobody") {
  const Finished variable =
      check(source_with("", "int lanes = 2; out[i] = lanes;"), "", with_driver_macro("lanes=4"));
  CHECK(variable.status_of(kPlainCase) == "inconclusive");
  CHECK(contains(variable.out, "the name lanes, which is a macro of this driver"));
  // PoCL renames its built-ins with macros.
  for (const std::string source :
       {"int max(int a, int b) { return a; }\nkernel void k(global int* y) { *y = max(1, 2); }",
        "kernel void dot(global int* y) { *y = 1; }"}) {
    const Finished finished = check(source, "--global 1 --arg 'y[1]=out'");
    INFO(finished.out << finished.err);
    CHECK(finished.status != 1);
    CHECK(finished.status != 2);
  }
}

TEST_CASE("source faults: what Clang proves undefined is invalid, in the kernel that has it") {
  const Finished finished = check(source_with("", "int n = i;\nout[i] = n++ * 10 + n++;"), "");
  CHECK(finished.status_of(kPlainCase) == "invalid");
  CHECK(contains(finished.out, "k.cl:7: multiple unsequenced modifications to 'n'"));
  CHECK(check(source_with("", "out[i] = INT_MAX + 1;"), "").status_of(kPlainCase) == "invalid");
  CHECK(first_output(check(source_with("int unused(int n) { return n++ + n++; }\n", "out[i] = 1;"),
                           "")) == "1");
}

TEST_CASE("source faults: bytes beyond ASCII reach the driver as they are") {
  CHECK(first_output(check(source_with("constant char s[] = \"\xE9\xC3\xA9\"; // \xE9\n",
                                       "out[i] = 1000 * sizeof s + (uchar)s[i];"),
                           "")) == "4233");
}

TEST_CASE("source faults: a wrong result accuses only where the source has one meaning") {
  const auto [value, bits, status] = GENERATE(table<std::string, int, std::string>({
      {"'a'", 64, "fail"},
      {"'ab'", 64, "inconclusive"},
      {"(get_global_id(0) - 1) >> 31", 64, "fail"},
      {"(get_global_id(0) - 1) >> 31", 32, "inconclusive"},
      {"sizeof(size_t)", 32, "inconclusive"},
      {"x[3 - get_global_id(0)]", 32, "fail"},
  }));
  Json faults = rewriting("out[i] = ", "out[i] = 1 ^ ");
  faults["device"][std::to_string(CL_DEVICE_ADDRESS_BITS)] = bits;
  INFO(value << ' ' << bits);
  CHECK(check(source_with("", "out[i] = " + value + ";"), "", faults).status_of(kPlainCase) ==
        status);
}

TEST_CASE("check: a flag set that was not asked for only advises") {
  const Sandbox sandbox;
  const std::string body = GENERATE(as<std::string>(), "out[i] = fmin(INFINITY, (float)x[i]);",
                                    "\n#ifdef __FAST_RELAXED_MATH__\ni++;\n#endif\nout[i] = 1;");
  write(sandbox, "k.cl", source_with("", body));
  const Finished advised = sandbox.shell("clgauge check k.cl");
  CHECK(advised.status == 0);
  CHECK(contains(advised.out, "do not build this with -cl-fast-relaxed-math: k.cl:"));
  CHECK(sandbox.shell("clgauge check k.cl --flags no-std,fast-relaxed+no-std").status == 1);
}

}  // namespace
}  // namespace clgauge::test
