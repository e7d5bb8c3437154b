// Every reader takes a file as people save it.

#include <functional>
#include <string>
#include <vector>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <gmock/gmock.h>

#include "formats/io/text.hpp"
#include "formats/load.hpp"
#include "tests/fuzz/targets.hpp"

namespace trawl::fuzz {
namespace {

using boost::replace_all_copy;
using testing::HasSubstr;

// The seeds' only letter beyond ASCII is "é".
std::string in_latin1(const std::string& text) { return replace_all_copy(text, "é", "\xE9"); }

std::string in_utf16(const std::string& text, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : in_latin1(text)) bytes += {big_endian ? '\0' : c, big_endian ? c : '\0'};
  return bytes;
}

std::string declaring(const char* encoding, const std::string& text) {
  return replace_all_copy(text, "UTF-8", encoding);
}

std::string with_crlf(const std::string& text) { return replace_all_copy(text, "\n", "\r\n"); }

using Text = const std::string&;
const std::pair<const char*, std::function<std::string(Text)>> kSavedForms[]{
    {"as it is", [](Text text) { return text; }},
    {"CRLF", with_crlf},
    {"CR", [](Text text) { return replace_all_copy(text, "\n", "\r"); }},
    {"no last line end", [](Text text) { return std::string(trimmed(text)); }},
    {"blank lines at the end", [](Text text) { return text + "\n \n"; }},
    {"UTF-8 with a mark", [](Text text) { return "\xEF\xBB\xBF" + with_crlf(text); }},
    {"UTF-8, declared otherwise", [](Text text) { return declaring("ISO-8859-1", text); }},
    {"ISO-8859-1", [](Text text) { return in_latin1(declaring("ISO-8859-1", text)); }},
    {"Windows-1252", [](Text text) { return in_latin1(declaring("windows-1252", text)); }},
    {"ISO-8859-1, declared otherwise", in_latin1},
    {"UTF-16LE", [](Text text) { return in_utf16(declaring("UTF-16", with_crlf(text)), false); }},
    {"UTF-16BE, declared otherwise", [](Text text) { return in_utf16(text, true); }},
};

std::string seed_with_accent(const Target& target) {
  std::vector<std::string> seeds = seeds_of(target);
  std::erase_if(seeds, [](Text text) { return text.find("é") == std::string::npos; });
  return seeds.at(0);
}

TEST(SavedForms, AllGiveTheSameInEveryFormat) {
  for (const Target& target : targets()) {
    if (target.form != Target::Form::text && target.form != Target::Form::xml) continue;
    const test::Scratch folder;
    const std::string seed = seed_with_accent(target);
    const std::string clean = outcome_of(target, seed, folder);
    ASSERT_THAT(clean, HasSubstr("é")) << target.name;
    for (const auto& [form, saved] : kSavedForms) {
      const std::vector<std::string> files = files_in(target, seed);
      std::string path;
      for (std::size_t i = files.size(); i-- > 0;) {
        // A model names its code's files itself.
        std::string extension(target.extensions[i]);
        if (extension != ".sml") boost::to_upper(extension);
        path = folder.write("Mes modèles (1)/input" + extension, saved(files[i]));
      }
      EXPECT_EQ(target.read(path), clean) << target.name << ", " << form;
    }
  }
}

TEST(SavedForms, TheRootOfAnXmlFileTellsItsFormat) {
  for (const Target& target : targets()) {
    if (target.form != Target::Form::xml || target.extensions[0] == ".xml") continue;
    const test::Scratch folder;
    const std::string seed = seed_with_accent(target);
    const std::string clean = outcome_of(target, seed, folder);
    const std::string text = files_in(target, seed)[0];
    const std::string late =
        replace_all_copy(text, "?>", "?><!--" + std::string(100'000, ' ') + "-->");
    for (const std::string& bytes : {text, late, in_utf16(text, false).substr(2)}) {
      EXPECT_EQ(target.read(folder.write("input.XML", bytes)), clean) << target.name;
    }
  }
}

TEST(SavedForms, XmlIsInTheEncodingThatItDeclares) {
  const test::Scratch folder;
  const Target& suite = target_named("xml");
  const std::string bytes = in_latin1(seeds_of(suite).at(0));
  EXPECT_THAT(outcome_of(suite, declaring("windows-1251", bytes), folder), HasSubstr("cafй"));
  EXPECT_THAT(outcome_of(suite, declaring("Martian", bytes), folder),
              HasSubstr("the encoding 'martian' is not known"));
}

TEST(SavedForms, NumbersComeAsSpreadsheetsWriteThem) {
  const test::Scratch folder;
  for (const char* table :
       {"a,2.5\nb,1", "name,weight,\na,2.5,\n,,\nb,1,", "sep=;\nname;weight\na;2,5\nb;1"}) {
    EXPECT_EQ(outcome_of(target_named("numbers"), table, folder), "a=2.5\nb=1\n") << table;
  }
}

TEST(SavedForms, AFileReadInPiecesKeepsItsLinesAndTheirNumbers) {
  std::string text;
  for (int i = 0; i < 30'000; ++i) text += std::string(i == 7 ? 600'000 : i % 30, 'x') + "é\n\n";
  const test::Scratch folder;
  for (const auto& [form, saved] : kSavedForms) {
    const std::string path = folder.write("lines", saved(text));
    LineReader whole(text, {});
    std::size_t same = 0;
    for_each_line(path, [&](std::string_view line, const Location& where) {
      same += whole.next() == line && whole.location().line == where.line ? 1 : 0;
    });
    EXPECT_EQ(same, 30'000) << form;
  }
}

TEST(FilesRead, HaveOneDigestInAnyOrderAndNumberOfReads) {
  const test::Scratch folder;
  const auto digest_of = [&](std::string_view contents) {
    const FilesRead read;
    for (const char content : contents) read_file(folder.write("file", {&content, 1}));
    return read.digest;
  };
  EXPECT_EQ(digest_of("ab"), digest_of("bab"));
  EXPECT_NE(digest_of("ab"), digest_of("ac"));
}

TEST(SavedForms, TheFilesBesideAModelAreReported) {
  for (const char* name : {"cpn", "tra"}) {
    const test::Scratch folder;
    const Target& target = target_named(name);
    outcome_of(target, seed_with_accent(target), folder);
    std::vector<std::string> read;
    load_model(folder.path("input.") + name,
               {.on_further_file = [&](const std::filesystem::path& path) {
                 read.push_back(path.extension());
               }});
    EXPECT_THAT(read, testing::ElementsAreArray(std::span(target.extensions).subspan(1)));
  }
}

}  // namespace
}  // namespace trawl::fuzz
