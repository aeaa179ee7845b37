// Results from someone else are only data, and clgauge replaces only what it wrote.
#include "harness/base/text.hpp"
#include "harness/repro/source_edits.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

// Has the results of a finding in `found`, and a file `mine` that must stay as it is.
class Recipient : public Sandbox {
 public:
  Recipient() {
    write(*this, "mine", "mine");
    write(*this, "k.cl", "kernel void k(global int* y) { *y = 1; }");
    shell("clgauge run --case builtin/fabs/float/default --samples 9 --out found", fault());
  }

  static Json fault() { return rewriting("fabs(", "-fabs("); }

  void change_results(const std::string& pointer, const Json& value) const {
    Json results = Json::parse(read(*this, "found/results.json"));
    results[Json::json_pointer(pointer)] = value;
    write(*this, "found/results.json", results.dump());
  }

  void expect_refusal(const std::string& script, const std::string& words) const {
    const Finished finished = shell(script, fault());
    INFO(script << '\n' << finished.out << finished.err);
    CHECK(finished.status == 2);
    CHECK(contains(finished.err, words));
    CHECK(read(*this, "mine") == "mine");
  }
};

TEST_CASE("received: results name no command for repro to run") {
  const Recipient here;
  write(here, "theirs.toml",
        "commands = [['true']]\nimage = 'a.bin'\nversion = [['rm', '" + here.path("mine").string() +
            "']]\n");
  here.change_results("/toolchain", {{"name", "theirs.toml"}});
  here.expect_refusal("clgauge repro found --out bugs", "add --toolchain theirs.toml");
  here.change_results("/toolchain", {{"name", "aoc"}, {"board", "-o=mine"}});
  here.expect_refusal("clgauge repro found --out bugs", "an unusual board");
}

TEST_CASE("received: results give a compiler no option that touches files, unless the user does") {
  const Recipient here;
  for (const char* options :
       {"-MD -MF mine", "-o mine", "-Xclang -load", "@mine", "-I /", "-DX=\"1 -o mine\""}) {
    here.change_results("/devices/0/cases/0/options", options);
    here.expect_refusal("clgauge repro found --out bugs", "add --options " + shell_word(options));
  }
  here.change_results("/devices/0/cases/0/options", "-I .");
  CHECK(here.shell("clgauge repro found --options '-I .' --out bugs", Recipient::fault()).status ==
        0);
}

TEST_CASE("received: the words of a suggested command stay words") {
  const Recipient here;
  const std::string honest = "k.cl --arg " + shell_word("x[2]={1,2} 'it' $HOME");
  CHECK(shell_words(honest) == honest);
  for (const char* words : {"k.cl; rm mine", "$(rm mine)", "`rm mine`", "'a' >mine", "' '\nrm mine",
                            "\\' & rm mine '", "'"}) {
    CHECK(here.shell("printf %s " + shell_words(words)).out == words);
    CHECK(read(here, "mine") == "mine");
  }
  here.change_results("/check", "k.cl; rm mine");
  CHECK(contains(here.shell("clgauge report found").out, "clgauge check 'k.cl; rm mine' --device"));
}

TEST_CASE("received: nothing in a folder of results is written through a link") {
  const Recipient here;
  here.shell("cp -r found/. fresh");
  for (const std::string name :
       {"junit.xml", "report.html", ".clgauge-can-write", "report.html.partial"}) {
    INFO(name);
    here.shell("rm -r found; cp -r fresh found; ln -sf ../elsewhere found/" + name +
               "; clgauge report found; clgauge run --case builtin/fabs/float/default --samples 9 "
               "--out found --resume");
    CHECK_FALSE(std::filesystem::exists(here.path("elsewhere")));
  }
}

TEST_CASE("received: report and translate replace their own files, and no others") {
  const Recipient here;
  CHECK(here.shell("clgauge report found").status == 1);
  CHECK(here.shell("clgauge translate k.cl --out k.json && clgauge translate k.cl --out k.json")
            .status == 0);
  here.expect_refusal("clgauge translate k.cl --out found/results.json",
                      "is not a translated kernel");
  for (const std::string name : {"report.html", "junit.xml"}) {
    write(here, "found/" + name,
          R"(<?xml version="1.0"?><testsuites><testsuite name="pytest"/></testsuites>)");
    here.expect_refusal("clgauge report found", name + " is not a report of clgauge's");
    CHECK(contains(read(here, "found/" + name), "pytest"));
  }
}

TEST_CASE("a bundle's kernel loses every comment, and nothing of a string") {
  const std::string code =
      GENERATE(as<std::string>(), R"(c = '"';)", R"(c = '\'';)", R"(c = '\\';)", R"(f("a\"b");)",
               R"(f("// /* '");)", "#error don't");
  const std::string comment = GENERATE(as<std::string>(), "// secret", "/* secret\n secret */",
                                       "// a \\\n secret", "// \" secret");
  CHECK(code_lines(code + " " + comment + "\nend") == std::vector<std::string>{code, "end"});
}

}  // namespace
}  // namespace clgauge::test
