#include "engine/knn/search.hpp"

#include <algorithm>
#include <bit>

#include "engine/parallel.hpp"

namespace forage::knn {
namespace {

/// Queries that cross the collection together, so that each page is read once for all of them.
constexpr std::size_t largest_group = 256;

/// So few queries wait on memory, not on arithmetic, so each page should be read only once.
constexpr std::size_t few_queries = 6;

/// Candidates that one thread holds. A group that meets more ties than this is searched in halves.
constexpr std::size_t most_held = 1U << 20U;

/// Fewer values than this are compared sooner than a thread starts.
constexpr std::size_t worth_a_thread = 1U << 19U;

/// One thread's search for a group of queries.
class Scan {
 public:
  Scan(const Space& space, std::span<const Query* const> queries, std::size_t k, const Admit& admit)
      : space_(&space),
        queries_(queries),
        admit_(&admit),
        shortlists_(queries.size(), Shortlist(k)) {
    for (const Query* query : queries) vectors_.emplace_back(query->values);
  }

  void read(std::size_t number) {
    const auto page = space_->page(number);
    if (page->screen()) {
      sift(*page, *page->screen());
      return;
    }
    for (std::size_t query = 0; query < queries_.size(); ++query) {
      for (const Page::Row& row : page->rows()) measure(query, *page, row);
    }
  }

  [[nodiscard]] bool overfull() const { return held_ > most_held && queries_.size() > 1; }
  std::vector<Candidate>& candidates(std::size_t query) { return shortlists_[query].candidates(); }

 private:
  void sift(const Page& page, const Screen& screen) {
    screen.aim(vectors_, probes_);
    for (std::size_t query = 0; query < queries_.size(); ++query) {
      screen.set_reach(probes_, query, shortlists_[query].reach());
    }
    const std::size_t panel_rows = Screen::panel_rows();
    for (std::size_t panel = 0; panel * panel_rows < page.rows().size(); ++panel) {
      for (auto [query, rows] : screen.sift(panel, probes_)) {
        for (; rows != 0; rows &= rows - 1) {
          const std::size_t row = panel * panel_rows + std::countr_zero(rows);
          if (row < page.rows().size()) measure(query, page, page.rows()[row]);
        }
        screen.set_reach(probes_, query, shortlists_[query].reach());
      }
    }
  }

  void measure(std::size_t query, const Page& page, const Page::Row& row) {
    if (row.slot == queries_[query]->slot || !(*admit_)(row)) return;
    const double distance = space_->geometry.distance(queries_[query]->point(), page.point(row));
    held_ -= candidates(query).size();
    shortlists_[query].offer({distance, row.slot});
    held_ += candidates(query).size();
  }

  const Space* space_;
  std::span<const Query* const> queries_;
  const Admit* admit_;
  std::vector<Shortlist> shortlists_;
  std::size_t held_ = 0;
  std::vector<std::span<const double>> vectors_;
  Screen::Probes probes_;
};

/// One thread takes these queries through every page.
void search_group(const Space& space, std::span<const Query* const> queries, std::size_t k,
                  const Admit& admit, const Found& found, unsigned worker) {
  const std::size_t pages = space.collection->pages();
  for (std::size_t size = queries.size(); !queries.empty(); size = std::min(size, queries.size())) {
    Scan scan(space, queries.first(size), k, admit);
    for (std::size_t page = 0; page < pages && !scan.overfull(); ++page) scan.read(page);
    if (scan.overfull()) {
      size /= 2;
      continue;
    }
    for (std::size_t query = 0; query < size; ++query) {
      found(*queries[query], choose_nearest(scan.candidates(query), k).neighbors, worker);
    }
    queries = queries.subspan(size);
  }
}

/// Too few queries to deal out, so the threads share the pages instead.
void search_together(const Space& space, std::span<const Query* const> queries, std::size_t k,
                     const Admit& admit, const Found& found) {
  const std::size_t work = queries.size() * queries[0]->values.size() * space.collection->slots();
  const auto threads = static_cast<unsigned>(
      std::min<std::size_t>(thread_count(space.threads), 1 + work / worth_a_thread));
  std::vector<Scan> scans(threads, Scan(space, queries, k, admit));
  parallel_for(space.collection->pages(), threads,
               [&](std::size_t page, unsigned worker) { scans[worker].read(page); });

  for (std::size_t query = 0; query < queries.size(); ++query) {
    std::vector<Candidate> candidates;
    for (Scan& scan : scans) candidates.append_range(scan.candidates(query));
    found(*queries[query], choose_nearest(candidates, k).neighbors, 0);
  }
}

}  // namespace

void search(const Space& space, std::span<const Query* const> queries, std::size_t k,
            const Admit& admit, const Found& found) {
  if (queries.empty()) return;
  const std::size_t threads = thread_count(space.threads);
  if (queries.size() <= few_queries) {
    search_together(space, queries, k, admit, found);
    return;
  }
  const std::size_t size = std::clamp<std::size_t>(most_held / (2 * k), 1, largest_group);
  const std::size_t turns = (queries.size() + size * threads - 1) / (size * threads);
  const std::size_t groups = std::min(turns * threads, queries.size());
  parallel_for(groups, space.threads, [&](std::size_t group, unsigned worker) {
    const std::size_t begin = queries.size() * group / groups;
    const std::size_t end = queries.size() * (group + 1) / groups;
    search_group(space, queries.subspan(begin, end - begin), k, admit, found, worker);
  });
}

std::vector<const Query*> each_of(std::span<const Query> queries) {
  std::vector<const Query*> addresses;
  for (const Query& query : queries) addresses.push_back(&query);
  return addresses;
}

}  // namespace forage::knn
