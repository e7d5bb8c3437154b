#include "engine/testing/pairs/open_pairs.hpp"

#include <algorithm>
#include <bit>

namespace trawl {

void Meetings::add(Elements elements) {
  ++moment_;
  for (const Element element : elements) {
    if (first_[element] == 0) first_[element] = moment_;
    last_[element] = moment_;
  }
}

void Meetings::for_each_row(const std::function<void(Element, ConstElementBits)>& visit) const {
  std::vector<Element> firsts;
  for (Element element = 0; element < first_.size(); ++element) {
    if (first_[element] != 0) firsts.push_back(element);
  }
  std::vector<Element> seconds = firsts;
  std::ranges::sort(firsts, std::greater(), [&](Element element) { return first_[element]; });
  std::ranges::sort(seconds, std::less(), [&](Element element) { return last_[element]; });
  std::vector<Word> later(first_.size() / kWordBits + 1);
  for (const Element first : firsts) {
    for (; !seconds.empty() && last_[seconds.back()] >= first_[first]; seconds.pop_back())
      insert(later, {&seconds.back(), 1});
    visit(first, later);
  }
}

OpenPairs::OpenPairs(const PairTerms& terms, const Job& job)
    : job_(job), rows_(terms.count(), terms.count()), begun_(terms.count()) {
  std::vector<Element> all;
  for (Element element = 0; element < terms.count(); ++element) {
    if (terms.kind == PairTerms::Kind::transitions || terms.counts_held(element))
      all.push_back(element);
  }
  std::vector<Word> row(rows_.width());
  insert(row, all);
  for (const Element first : all) {
    job.check();
    unite(rows_[first], row);
    begun_[first] = all.size();
  }
  ended_ = begun_;
  count_ = std::uint64_t{all.size()} * all.size();
}

std::uint64_t OpenPairs::count_in(const Meetings& meetings) const {
  std::uint64_t count = 0;
  meetings.for_each_row([&](Element first, ConstElementBits later) {
    job_.check();
    for (std::size_t i = 0; i < later.size(); ++i)
      count += std::popcount(later[i] & rows_[first][i]);
  });
  return count;
}

void OpenPairs::close(const Meetings& meetings) {
  meetings.for_each_row([&](Element first, ConstElementBits later) {
    job_.check();
    for (std::size_t i = 0; i < later.size(); ++i) {
      for (Word fresh = later[i] & rows_[first][i]; fresh != 0; fresh &= fresh - 1)
        close(first, i * kWordBits + std::countr_zero(fresh));
    }
  });
}

void OpenPairs::close(Element first, Element second) {
  if (!is_open(first, second)) return;
  take_out(rows_[first], second);
  --begun_[first];
  --ended_[second];
  --count_;
}

}  // namespace trawl
