#include "tools/launch.hpp"

#include <cstdlib>
#include <utility>

#include <dlfcn.h>
#include <fmt/core.h>

#include "engine/support/error.hpp"

namespace trawl {
namespace {

Launch launch_from_environment() {
  constexpr std::pair<const char*, const char*> kRankAndSize[]{
      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
      {"PMI_RANK", "PMI_SIZE"},
      {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
  if (std::getenv("TRAWL_ALONE") != nullptr) return {};
  for (const auto& [rank_name, size_name] : kRankAndSize) {
    const char *rank = std::getenv(rank_name), *size = std::getenv(size_name);
    if (rank == nullptr || size == nullptr) continue;
    return {static_cast<unsigned>(std::strtoul(rank, nullptr, 10)),
            static_cast<unsigned>(std::strtoul(size, nullptr, 10))};
  }
  return {};
}

}  // namespace

const Launch& launch() {
  static const Launch known = launch_from_environment();
  return known;
}

std::unique_ptr<Transport> join_ranks() {
  if (launch().size <= 1) return nullptr;
  // Open MPI's own plug-ins need its symbols to be global.
  void* module = dlopen("trawl-mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* start = module == nullptr ? nullptr : dlsym(module, "trawl_start_mpi");
  if (start == nullptr) {
    throw InputError(fmt::format("this trawl has no working MPI support ({})", dlerror()));
  }
  std::unique_ptr<Transport> transport(reinterpret_cast<Transport* (*)()>(start)());
  if (!transport) throw InputError("this MPI library does not support threads");
  if (transport->size() != launch().size) {
    throw InputError(
        fmt::format("{} processes were started, but MPI connects {}; start them with "
                    "the mpirun of trawl's MPI library, or with srun --mpi=pmix",
                    launch().size, transport->size()));
  }
  return transport;
}

}  // namespace trawl
