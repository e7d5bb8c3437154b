#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/markov/long_run.hpp"
#include "formats/logic/formula_text.hpp"
#include "tools/session.hpp"

namespace trawl {

// The result of a command that solves a chain. In JSON, each figure's error is at the same place
// under "errors", and an infinite figure is null.
class Estimates {
 public:
  using Figures = std::vector<std::optional<markov::Figure>>;
  using NameOf = std::function<std::string(std::size_t)>;

  void fact(const char* key, const std::string& value) { facts_.push_back({key, value}); }
  void fact(const char* key, std::uint64_t value) { facts_.push_back({key, value}); }
  void fact(const char* key, double value) { facts_.push_back({key, value}); }

  void add(const char* key, std::optional<markov::Figure> figure) {
    lists_.push_back({key, {figure}});
  }
  // Names can be costly, so print() asks only for those that it shows. A key may have several
  // groups of figures.
  void add(const char* key, Figures figures, NameOf name_of,
           std::optional<std::string> group = {}) {
    lists_.push_back({key, std::move(figures), std::move(name_of), std::move(group)});
  }
  static NameOf names_in(std::vector<std::string> names) {
    return [names = std::move(names)](std::size_t i) { return names[i]; };
  }

  // Gives a key another title in the text, where by default it is its own.
  void retitle(const char* key, const char* title) { titles_[key] = title; }
  // A closing line of the text.
  void remark(const char* sentence) { remark_ = sentence; }

  // Returns Exit::incomplete for a result that has not converged, or that there is a doubt about.
  Exit print(const markov::Quality& quality, Session& session,
             const std::optional<LimitReached>& doubt = {});

 private:
  struct Fact {
    std::string key;
    std::variant<std::string, std::uint64_t, double> value;
  };
  struct List {
    std::string key;
    Figures figures;
    NameOf name_of = {};  // none for a single figure
    std::optional<std::string> group = {};
  };

  Json json(const Job& job) const;
  std::string text() const;
  std::string title_of(std::string key) const;

  std::vector<Fact> facts_;
  std::vector<List> lists_;
  std::map<std::string, std::string> titles_;
  std::string remark_;
};

// Throws an InputError that quotes the faulty text.
std::vector<Formula> parse_conditions(const std::vector<std::string>& texts,
                                      Vocabulary& vocabulary);

}  // namespace trawl
