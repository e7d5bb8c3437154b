#include "engine/models/ml/branches.hpp"

#include <algorithm>

#include "engine/models/ml/syntax/syntax.hpp"
#include "engine/models/ml/top_level.hpp"

namespace trawl::ml {

std::string Branches::name_at(std::size_t offset, std::string_view kind) const {
  return located(TextFault(offset, std::string(kind)), reading_->text_, *reading_->where_).what();
}

std::uint32_t Branches::number(std::size_t offset, std::string_view kind) {
  const auto [known, fresh] = reading_->numbers_.try_emplace({offset, kind}, names_.size());
  if (fresh) names_.push_back(name_at(offset, kind));
  return known->second;
}

// Two comparisons can start at one place, but their signs cannot.
std::uint32_t Branches::comparison(const Syntax& application, Relation relation) {
  const Syntax& sign = application[0];
  const auto [known, fresh] =
      reading_->numbers_.try_emplace({sign.offset, ""}, comparisons_.size());
  if (fresh) comparisons_.push_back({name_at(application.offset, sign.text), relation});
  return known->second;
}

std::optional<std::uint32_t> Branches::known_comparison(const Syntax& application) const {
  const auto known = reading_->numbers_.find({application[0].offset, ""});
  return known == reading_->numbers_.end() ? std::nullopt : std::optional(known->second);
}

void Branches::add_word(const std::string& word) {
  const auto place = std::ranges::lower_bound(words_, word);
  if (place == words_.end() || *place != word) words_.insert(place, word);
}

}  // namespace trawl::ml
