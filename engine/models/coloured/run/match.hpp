#pragma once

// The linked records of a run's tokens and bindings. matcher.hpp tells how they work together. A
// record leaves all its lists when it is destroyed.

#include <cstdint>
#include <exception>
#include <map>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>

#include "engine/models/coloured/pools/multiset.hpp"
#include "engine/models/ml/vm/value.hpp"

namespace trawl::coloured {

// The role tells the lists apart that one record can be in.
template <class Role>
using ListHook =
    boost::intrusive::list_base_hook<boost::intrusive::tag<Role>,
                                     boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;
template <class Item, class Role = Item>
using LinkedList = boost::intrusive::list<Item, boost::intrusive::base_hook<ListHook<Role>>,
                                          boost::intrusive::constant_time_size<false>>;
using SetHook =
    boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;
template <class Item, class Order>
using LinkedSet = boost::intrusive::multiset<Item, boost::intrusive::compare<Order>,
                                             boost::intrusive::constant_time_size<false>>;

struct Bucket;
struct BindingGroup;
struct Match;
struct Stock;

// The tokens of one stock that a match needs.
struct Demand : ListHook<Demand> {
  Match* match = nullptr;
  Stock* stock = nullptr;
  std::uint32_t count = 0;
  double early = 0;
};

struct AsChild;
struct AsPicker;
struct AsUnjudged;
struct AsJoined;

// Values for the variables of a group, as far as the picks of its stage and the earlier ones go.
struct Match : ListHook<AsChild>,
               ListHook<AsPicker>,
               ListHook<AsUnjudged>,
               ListHook<AsJoined>,
               SetHook {
  static constexpr std::uint32_t kNotReady = ~std::uint32_t{0};

  BindingGroup* group = nullptr;
  Match* parent = nullptr;
  Stock* picked = nullptr;
  std::uint32_t stage = 0;
  boost::container::small_vector<ml::Value, 4> values;
  boost::container::small_vector<Demand, 2> demands;  // in the order of normalise()
  std::exception_ptr fault;                           // as in a Binding

  // Before the last stage, while it has its tokens.
  Bucket* bucket = nullptr;
  LinkedList<Match, AsChild> children;

  // In the last stage.
  std::uint32_t position = kNotReady;  // among the group's ready matches
  double ready_at = 0;                 // while it waits
};

// A stock as a choice for one pick of a group.
struct Listing : ListHook<Listing> {
  Stock* stock = nullptr;
  std::uint32_t stage = 0;   // of the matches that may pick it
  Bucket* bucket = nullptr;  // none while it is new, or if the pattern does not fit
  BindingGroup* group = nullptr;
};

// The matches and the stocks that may agree on the variables which they both bind.
struct Bucket {
  std::uint64_t key = 0;
  LinkedList<Match, AsJoined> matches;
  LinkedList<Listing> listings;
};

using Stamps = std::map<double, std::uint32_t>;  // how many tokens have each

// The tokens of one colour on one place.
struct Stock : SetHook {
  ml::Value colour;
  std::uint32_t place = 0;
  std::uint32_t count = 0, settled_count = 0;  // the second is that before the present step
  bool is_touched = false;
  Stamps stamps;  // on a timed place

  LinkedList<Demand> demands;
  std::uint32_t most_wanted = 0;  // no demand is for more
  LinkedList<Match, AsPicker> pickers;
  boost::container::small_vector<Listing, 1> listings;  // while it has tokens
};

struct ByColour {
  bool operator()(const Stock& a, const Stock& b) const {
    return ml::compare(a.colour, b.colour) < 0;
  }
};
using StockSet = LinkedSet<Stock, ByColour>;

}  // namespace trawl::coloured
