#pragma once

// The marking of one run, which changes in place. Its values lie in the run's own heap and are not
// interned, so a token that has gone leaves nothing behind.

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/models/coloured/compiled_net.hpp"
#include "engine/models/coloured/run/match.hpp"
#include "engine/models/ml/vm/collector.hpp"

namespace trawl::coloured {

using LiveMove = MoveOf<ml::Value>;

class LiveMarking {
 public:
  explicit LiveMarking(const CompiledNet& net);
  LiveMarking(const LiveMarking&) = delete;
  LiveMarking& operator=(const LiveMarking&) = delete;
  ~LiveMarking() { clear(); }

  // No match may refer to a stock any more.
  void clear();
  // Makes an empty one if there is none. That lasts until release().
  Stock& stock_of(std::uint32_t place, ml::Value colour);
  // Frees the stock if it is empty, and nothing waits for it.
  void release(Stock& stock);

  void add(std::uint32_t place, ml::Value colour, std::uint32_t count, double stamp);
  // Takes the latest tokens that are ready. They must be there.
  void take(const Demand& demand, double now);
  void remove_ready(std::uint32_t place, double now);
  // Tells of each stock that was touched since the last call, and of each such place.
  template <class OnStock, class OnPlace>
  void settle(const OnStock& on_stock, const OnPlace& on_place) {
    for (Stock* stock : touched_) {
      on_stock(*stock);
      Place& place = places_[stock->place];
      on_place(stock->place, std::exchange(place.settled_total, place.total));
      stock->settled_count = stock->count;
      stock->is_touched = false;
      release(*stock);
    }
    touched_.clear();
  }

  std::uint64_t total(std::uint32_t place) const { return places_[place].total; }
  // In the order of their colours. Some may be empty.
  const StockSet& stocks(std::uint32_t place) const { return places_[place].stocks; }
  // The colour on a place that holds just one token, and otherwise Value().
  ml::Value only_token(std::uint32_t place) const;
  // The tokens as a list of ML, which lasts until the next step or collection.
  ml::Value list_of(std::uint32_t place, bool with_stamps, ml::Heap& heap);

  // From the next clear() on, stamp_after() serves this place.
  void sort_stamps_of(std::uint32_t place) { places_[place].sorts_stamps = true; }
  // The least stamp that is later, or kNever.
  double stamp_after(std::uint32_t place, double time) const;
  // How many tokens on the place have a value with this plain_spelling().
  const std::uint64_t& counter_of(std::uint32_t place, const std::string& spelling);

  void keep_values(ml::Collector& collector);

 private:
  struct Place {
    StockSet stocks;
    std::uint64_t total = 0, settled_total = 0;
    bool sorts_stamps = false;
    std::map<double, std::uint64_t> stamps;
    std::map<std::string, std::uint64_t> counters;
    std::array<ml::Value, 2> lists;  // of list_of(), without stamps and with them
  };

  void note_change(Stock& stock, std::int64_t tokens, double stamp);
  // Returns the position after the stamp, if none of it is left, and otherwise that of the stamp.
  Stamps::iterator remove_stamped(Stock& stock, Stamps::iterator stamp, std::uint32_t count);

  const CompiledNet& net_;
  std::vector<Place> places_;
  std::vector<Stock*> touched_;
};

}  // namespace trawl::coloured
