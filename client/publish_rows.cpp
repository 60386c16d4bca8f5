#include <algorithm>
#include <map>

#include "client/outlet.hpp"
#include "engine/json/codec.hpp"
#include "engine/validation.hpp"
#include "net/wire/frames.hpp"
#include "storage/failure.hpp"
#include "storage/format/fingerprint.hpp"
#include "storage/write/sorter.hpp"

namespace forage::client {
namespace {

using storage::Fingerprint;
using storage::Fingerprinter;

constexpr std::size_t usual_message_bytes = 256 << 10;
constexpr std::size_t sort_bytes = 32 << 20;

/// The rows of an import on disk, with what must be known of all before the first is published.
class Stage {
 public:
  void add(const Change& row) {
    validate(row);
    const std::string text = json::write(row);
    digest_ = stable_(std::string(reinterpret_cast<const char*>(&digest_), sizeof digest_) + text);
    largest_ = std::max(largest_, text.size());
    if (const auto* const edge = std::get_if<Add>(&row)) {
      pairs_.push(
          {secret_(std::to_string(edge->user.size()) + ':' + edge->user + edge->item), count_});
    }

    frame_.consume(frame_.size());
    net::encode(net::Call{.body = net::ImportRows{{row}}}, frame_);
    rows_.push(Sizes{frame_.size(), text.size()});
    rows_.append(frame_.bytes());
    ++count_;
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t largest_bytes() const { return largest_; }
  [[nodiscard]] std::string digest() const {
    return std::format("{:08x}{:08x}{:08x}", digest_.words[0], digest_.words[1], digest_.words[2]);
  }

  /// Calls `visit(row, its size as JSON)` in order. To `overwrite` stored edges, the first row of
  /// each pair becomes a Set, and its repeats still add to that.
  void replay(bool overwrite, const auto& visit) {
    const std::vector<bool> first = overwrite ? first_rows() : std::vector<bool>(count_);
    storage::Spool::Reader reader(rows_);
    for (const bool is_first : first) {
      const auto sizes = reader.pop<Sizes>();
      net::Call call;
      net::decode(reader.take(sizes.frame), call);
      Change& row = std::get<net::ImportRows>(call.body).rows.front();
      if (is_first) {
        const Add edge = std::get<Add>(std::move(row));
        row = Set{edge.user, edge.item, edge.weight, edge.time};
      }
      visit(std::move(row), sizes.json);
    }
  }

 private:
  struct Sizes {
    std::size_t frame;
    std::size_t json;
  };
  struct Pair {
    Fingerprint ids;
    std::size_t row;
    [[nodiscard]] Fingerprint key() const { return ids; }
  };

  std::vector<bool> first_rows() {
    std::vector<bool> first(count_);
    std::optional<Fingerprint> previous;
    pairs_.drain(
        [&](const Pair& pair) { first[pair.row] = std::exchange(previous, pair.ids) != pair.ids; });
    return first;
  }

  std::filesystem::path directory_ = std::filesystem::temp_directory_path();
  storage::Spool rows_{directory_};
  storage::Sorter<Pair> pairs_{directory_, sort_bytes};
  Fingerprinter secret_{Fingerprinter::new_secret()};
  Fingerprinter stable_{"forage log rows."};  ///< Changing its key would let old imports repeat.
  Fingerprint digest_;
  net::Buffer frame_;
  std::size_t count_ = 0;
  std::size_t largest_ = 0;
};

/// Returns how many rows there were. A write replaces a node's tags, so its rows become one.
std::uint64_t read_all(RowSource& rows, Stage& stage, const Progress& progress) {
  std::uint64_t count = 0;
  std::vector<Tag> tagged;
  std::map<std::pair<std::optional<std::string>, std::optional<std::string>>, std::size_t> places;
  for (std::vector<Change> chunk; value_or_fail(rows.read(chunk)); count += chunk.size()) {
    for (const Change& row : chunk) {
      if (const auto* const tag = std::get_if<Tag>(&row)) {
        const auto [place, is_new] = places.try_emplace({tag->user, tag->item}, tagged.size());
        if (is_new) tagged.push_back({tag->user, tag->item});
        tagged[place->second].tags.append_range(tag->tags);
      } else {
        stage.add(row);
      }
    }
    if (progress) progress("reading", rows.progress());
  }
  for (Tag& tag : tagged) stage.add(std::move(tag));
  return count;
}

/// A publisher cannot see what replicas hold, so it asks what a database would have checked.
void require_clear_intent(const Import& request, const net::LogExtent& log) {
  if (request.accumulate && request.replace)
    fail(Code::invalid, "give accumulate or replace, not both");
  if (log.last == 0 || request.as != RowKind::edges) return;
  if (request.numbered_users) {
    fail(Code::invalid,
         "the log has earlier writes, whose users these baskets' numbers might match; "
         "give a --user-prefix that none of them has");
  }
  if (!request.accumulate && !request.replace) {
    fail(Code::invalid,
         "the log has earlier writes, which may hold some of these edges; give "
         "--accumulate to add to their weights or --replace to overwrite them");
  }
}

}  // namespace

Imported publish_rows(Outlet& outlet, const Import& request, RowSource& rows,
                      const Progress& progress) {
  Stage stage;
  Imported imported{.rows = read_all(rows, stage, progress)};
  const net::LogExtent log = outlet.prepare();
  require_clear_intent(request, log);

  // Under a source named for its content, a second run skips what the first one published.
  Batch batch{.graph = request.graph, .collection = request.collection};
  if (request.as == RowKind::edges && !request.replace) {
    batch.source = std::format("import/{}/{}", stage.digest(), request.graph);
  }
  const std::size_t envelope_bytes = json::write(Request{batch}).size() + 128;
  validate_at_most("the size of a row's message", envelope_bytes + stage.largest_bytes(),
                   log.message_bytes);

  std::uint64_t done = 0;
  std::size_t bytes = envelope_bytes;
  const auto publish = [&] {
    if (batch.changes.empty()) return;
    done += batch.changes.size();
    if (batch.source) batch.sequence = done;
    imported.position = outlet.publish(batch);
    batch.changes.clear();
    bytes = envelope_bytes;
    if (progress)
      progress("publishing", static_cast<double>(done) / static_cast<double>(stage.count()));
  };
  stage.replay(!request.accumulate, [&](Change row, std::size_t row_bytes) {
    if (bytes + row_bytes >= std::min(usual_message_bytes, log.message_bytes)) publish();
    batch.changes.push_back(std::move(row));
    bytes += row_bytes + 1;
  });
  publish();
  return imported;
}

}  // namespace forage::client
