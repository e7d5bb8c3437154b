#include "formats/cpn/used_files.hpp"

#include "engine/models/ml/program.hpp"
#include "engine/models/ml/syntax/lexer.hpp"
#include "formats/cpn/model_files.hpp"

namespace trawl::cpn {

UsedFiles files_used_by(const Document& document, const std::filesystem::path& model,
                        LoadOptions options) {
  UsedFiles used;
  std::set<std::string> strings;
  const auto note_words = [&](std::string_view code) {
    for (const ml::Lexeme& word : ml::split_lexemes(code)) {
      if (word.kind == ml::Lexeme::Kind::string) strings.insert(ml::from_ml_string(word.text));
      used.may_be_more |= word.kind == ml::Lexeme::Kind::name && word.text.ends_with("openIn");
    }
  };
  options.warn = LoadOptions().warn;
  options.on_further_file = [&](const std::filesystem::path& file) { used.files.insert(file); };
  options.on_code_read = [&](const std::string&, std::string_view text) { note_words(text); };
  const ModelFiles read(model, options);
  ml::Program program({.read_file = read, .real_time = document.real_time});
  for (const coloured::Text& declaration : document.declarations) {
    note_words(declaration.text);
    program.declare(declaration.text, declaration.where);
  }
  for (const Page& page : document.pages) {
    for (const Page::Place& drawn : page.places) note_words(drawn.place.initial.text);
    for (const auto& transition : page.transitions) for_each_inscription(transition, note_words);
  }
  for (const std::string& name : used.may_be_more ? strings : std::set<std::string>()) {
    try {
      read(name);
    } catch (const InputError&) {  // most strings name no file
    }
  }
  return used;
}

}  // namespace trawl::cpn
