#include "formats/cpn/used_files.hpp"

#include <algorithm>

#include "engine/models/ml/program.hpp"
#include "engine/models/ml/syntax/lexer.hpp"

namespace trawl::cpn {
namespace {

class FileTaker {
 public:
  explicit FileTaker(const ModelFiles& files) : files_(files) {}

  void add(const std::string& code) {
    const std::vector<ml::Lexeme> words = ml::split_lexemes(code);
    std::size_t done = 0;
    int depth = 0;
    for (std::size_t at = 0; at + 1 < words.size(); depth += ml::depth_change(words[at++])) {
      reads_more |= words[at].text.ends_with("openIn");
      if (!words[at].is("use")) continue;
      const auto end =
          std::find_if(words.begin() + static_cast<std::ptrdiff_t>(at), words.end() - 1,
                       [](const ml::Lexeme& word) { return word.is(";"); });
      if (depth != 0 || (at > 0 && !words[at - 1].is(";"))) {
        reads_more = true;
        continue;
      }
      add_entry(code.substr(done, words[at].offset - done));
      done = words[at].offset;
      if (add_file(code.substr(words[at].end, end->offset - words[at].end))) done = end->end;
    }
    add_entry(code.substr(done));
  }

  std::vector<coloured::Text> declarations;
  bool reads_more = false;

 private:
  void add_entry(std::string code) {
    if (code.find_first_not_of(" \t\r\n") != code.npos) declarations.push_back({std::move(code)});
  }

  // The path may be computed from what was declared before. A `use` that fails stays as it is.
  bool add_file(const std::string& expression) try {
    constexpr std::size_t kDeepest = 50, kMostFiles = 1000;
    for (; declared_ < declarations.size(); ++declared_)
      program_.declare(declarations[declared_].text, {});
    const std::string path =
        ml::from_ml_string(ml::split_lexemes(program_.evaluate_to_text(expression))[0].text);
    if (std::ranges::count(open_, path) > 0 || open_.size() == kDeepest || ++read_ > kMostFiles)
      throw InputError("the files are nested too deep");
    const std::string code = files_(path);
    open_.push_back(path);
    add(code);
    open_.pop_back();
    return true;
  } catch (const InputError&) {
    reads_more = true;
    return false;
  }

  const ModelFiles& files_;
  std::vector<std::string> open_;
  ml::Program program_{{.read_file = files_}};
  std::size_t read_ = 0, declared_ = 0;
};

}  // namespace

bool take_in_used_files(Document& document, const ModelFiles& files) {
  FileTaker taker(files);
  for (const coloured::Text& declaration : document.declarations) taker.add(declaration.text);
  document.declarations = std::move(taker.declarations);
  return taker.reads_more;
}

}  // namespace trawl::cpn
