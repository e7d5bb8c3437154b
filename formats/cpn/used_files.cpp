#include "formats/cpn/used_files.hpp"

#include <algorithm>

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
      const std::size_t path = at + (words[at + 1].is("(") ? 2 : 1), last = path + (path - at - 1);
      const bool is_whole = depth == 0 && (at == 0 || words[at - 1].is(";")) &&
                            last + 1 < words.size() &&
                            words[path].kind == ml::Lexeme::Kind::string &&
                            (words[last + 1].is(";") || last + 2 == words.size());
      const std::optional<std::string> text = is_whole ? read(words[path].text) : std::nullopt;
      reads_more |= !text;
      if (!text) continue;
      add_entry(code.substr(done, words[at].offset - done));
      open_.push_back(words[path].text);
      add(*text);
      open_.pop_back();
      done = words[last + 1].end;
    }
    add_entry(code.substr(done));
  }

  std::vector<coloured::Text> declarations;
  bool reads_more = false;

 private:
  void add_entry(std::string code) {
    if (code.find_first_not_of(" \t\r\n") != code.npos) declarations.push_back({std::move(code)});
  }

  // A `use` that fails stays, and fails again when the net is read.
  std::optional<std::string> read(const std::string& path) try {
    constexpr std::size_t kDeepest = 50, kMostFiles = 1000;
    if (std::ranges::count(open_, path) > 0 || open_.size() == kDeepest || ++read_ > kMostFiles)
      return std::nullopt;
    return files_(ml::from_ml_string(path));
  } catch (const InputError&) {
    return std::nullopt;
  }

  const ModelFiles& files_;
  std::vector<std::string> open_;
  std::size_t read_ = 0;
};

}  // namespace

bool take_in_used_files(Document& document, const ModelFiles& files) {
  FileTaker taker(files);
  for (const coloured::Text& declaration : document.declarations) taker.add(declaration.text);
  document.declarations = std::move(taker.declarations);
  return taker.reads_more;
}

}  // namespace trawl::cpn
