#pragma once

// The library's promised interface. See docs/library.md.

#include "engine/graph/build.hpp"
#include "engine/graph/graph.hpp"
#include "engine/logic/check.hpp"
#include "engine/markov/chain.hpp"
#include "engine/markov/long_run.hpp"
#include "engine/markov/measures.hpp"
#include "engine/model/model.hpp"
#include "engine/model/simple_model.hpp"
#include "engine/search/explore.hpp"
#include "engine/support/error.hpp"
#include "engine/support/job.hpp"
#include "engine/testing/generate.hpp"
#include "engine/testing/suite.hpp"
#include "formats/load.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/suite/suite_file.hpp"
