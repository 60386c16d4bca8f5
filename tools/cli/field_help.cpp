#include <algorithm>
#include <array>

#include "tools/cli/request_flags.hpp"

namespace forage::cli {
namespace {

struct Line {
  std::string_view field;  ///< "operation.field" where one operation means something else by it.
  std::string_view help;
};

constexpr auto lines = std::to_array<Line>({
    {"graph", "The graph to use"},
    {"collection", "The collection of specimens to use"},
    {"after", "On a replica, first wait for this position of the log"},
    {"seed", "For random choices; the same seed gives the same answer"},
    {"cursor", "Where to go on from: the last answer's `next`"},

    {"changes", "A list of changes, each with \"do\" and its fields"},
    {"source", "Names this writer, so that a repeated write counts once"},
    {"sequence", "This write's number from its source; a number already stored is ignored"},
    {"user", "The user's id"},
    {"item", "The item's id"},
    {"id", "A stored specimen's id"},
    {"friend", "The user who is trusted"},
    {"weight", "The edge's weight; zero or less is a dislike"},
    {"add.weight", "What to add to the edge's weight; a total of zero or less is a dislike"},
    {"weigh.weight", "Multiplies the item's score; zero or more"},
    {"befriend.weight", "How much; a stranger weighs 1"},
    {"time", "When it happened, in Unix seconds or ISO 8601 (default: now)"},
    {"tag.tags", "The new tags; none clears them"},
    {"before", "Edges last touched earlier go; Unix seconds or ISO 8601"},

    {"recommend.user", "Who asks: their edges are the seeds, and what they have seen is left out"},
    {"items", "The seeds, in place of the user's edges"},
    {"algorithm", "How to find and score items"},
    {"top", "How many to list"},
    {"offset", "How many to pass over first"},
    {"top_users", "Also list this many users"},
    {"exclude_users", "Users to leave out of that list"},
    {"include_seen", "Keep seeds and seen items; never dislikes"},
    {"min_support", "Only items that this many distinct users led to"},
    {"fallback", "With no usable seed, answer with popular items"},
    {"exclude", "Items to leave out"},
    {"only", "The only items that may be listed"},
    {"tags", "Only items with any of these tags"},
    {"without_tags", "Only items with none of these tags"},
    {"half_life", "The age at which a user's edge counts half, such as 30d"},
    {"explain", "Show the seeds that contributed most to each item"},
    {"draws", "Walks: the number of walkers"},
    {"depth", "Walks: the moves that each walker makes"},
    {"rank", "Walks: count arrivals, distinct referrers, or referrers' arrivals"},
    {"stranger_weight", "Weaver: the weight of a user who is no friend"},
    {"k", "The number of neighbours"},
    {"trait_weight", "Tanimoto: the share of the distance that users' tags decide, from 0 to 1"},
    {"user_tags", "Tanimoto: the asker's tags, in place of the stored ones"},
    {"neighbor_ties", "Tanimoto: neighbours tied at the kth place share it, or the first win"},

    {"holdout", "Hide this share of each user's edges: the latest, or random ones if undated"},
    {"leave_one_out", "Hide each edge in turn"},
    {"cold", "Hide all of a user's edges at once"},
    {"tiers", "Let --top count tiers of equal scores"},
    {"min_items", "Drop users with fewer items, as askers and as neighbours"},
    {"sample", "Ask for only this many users"},
    {"budget", "How long to search, in seconds or such as 5m"},
    {"tune.top", "The length of the lists to tune for"},
    {"reset", "Go back to the default constants"},

    {"as", "What the rows are"},
    {"directory", "Where the backup goes"},
    {"drop.graph", "The graph to delete"},
    {"drop.collection", "The collection to delete"},

    {"label", "The specimen's label"},
    {"vector", "The specimen's measurements"},
    {"landmarks", "The specimen's points, as [[x,y],…] or [[x,y,z],…]"},
    {"distances", "The specimen's distances to stored ones, as {\"id\":distance,…}"},
    {"unknowns", "Many specimens, each an object with an id and its measurement"},
    {"metric", "How to measure distance (default: euclidean for vectors, procrustes for shapes)"},
    {"layout", "Also answer with the coordinates that a plot needs"},
    {"ties", "When labels draw level: list them, abstain, or pick one by the seed"},
    {"balanced", "Vote in this many rounds, each on equal samples of the labels"},
    {"sample_size", "Specimens per label in a round (default: the smallest label's count)"},
    {"k_max", "Try every k up to this"},
    {"without_labels", "Labels to leave out"},
    {"percentiles", "The band to report over balanced rounds"},
    {"details", "Also give every specimen's and every round's result"},
});

}  // namespace

std::string_view field_help(std::string_view operation, std::string_view field) {
  for (const std::string& key :
       {std::string(operation) + '.' + std::string(field), std::string(field)}) {
    const auto* line = std::ranges::find(lines, key, &Line::field);
    if (line != lines.end()) return line->help;
  }
  return {};
}

}  // namespace forage::cli
