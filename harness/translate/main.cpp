// Run by the build: writes the C++ initialiser of one shipped probe, with all its translations.

#include <iostream>

#include "harness/system/files.hpp"
#include "harness/translate/source_file.hpp"
#include "harness/translate/translate.hpp"
#include "reference/formatting.hpp"

int main(int argc, char** argv) try {
  using namespace clgauge;
  if (argc != 3) throw std::invalid_argument("usage: clgauge_translate_probe PROBE.cl OUTPUT");
  const std::filesystem::path file = argv[1];
  KernelProbe probe{file.stem(), self_contained_source(file, {}).source};
  if (const Translation plain = ensure_translation(probe, {}); plain.code.empty())
    throw std::invalid_argument(plain.errors);
  translate_for_all_devices(probe);
  std::string rows;
  const auto add_row = [&](const std::string& dialect, const std::string& text,
                           const std::string& errors) {
    rows += formatted("{{\"{}\", \"{}\", R\"probe({})probe\", R\"probe({})probe\"}},\n", probe.name,
                      dialect, text, errors);
  };
  add_row("", probe.source, "");
  for (const auto& [dialect, translation] : probe.translations)
    add_row(dialect, translation.code, translation.errors);
  write_file(argv[2], rows);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
