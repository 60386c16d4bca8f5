#include "forage/files.hpp"

#include <array>

#include "tests/fuzz/target.hpp"
#include "tests/support/fixtures.hpp"

// An input is three bytes that choose how to read, then the file.
namespace forage::fuzz {
namespace {

constexpr std::array names{"f.csv", "f.jsonl", "f.tps", "f.gz", "f.zst"};
constexpr unsigned kinds = std::to_underlying(RowKind::labels) + 1;

std::string seed(RowKind as, char name, char options, std::string_view content) {
  return std::string{static_cast<char>(as), name, options}.append(content);
}

FileOptions options_from(unsigned bits) {
  const auto has = [&](unsigned bit) { return (bits >> bit & 1U) != 0; };
  FileOptions options{.skip_bad_rows = has(2)};
  if (has(0)) options.format = has(1) ? Format::baskets : Format::lists;
  if (has(3)) options.encoding = has(1) ? "UTF-16" : "latin1";
  if (has(4)) options.zero = Zero::like;
  if (has(5)) options.dates = Dates::day_first;
  if (has(6)) options.where = {"1!=a"};
  if (has(7)) options.columns = {{"item", "3"}};
  return options;
}

}  // namespace

std::vector<std::string> seeds() {
  using enum RowKind;
  using namespace std::string_view_literals;
  return {
      seed(edges, 0, 0, "userId,movieId,rating,timestamp\n1,\"a,\nb\",4.5,964982703\n2,c,-1,\n"),
      seed(edges, 0, 32,
           "\xEF\xBB\xBFOrders\r\nuser;item;weight;date\r\na;b;1,5;3/4/24 1:05 PM\r\n"),
      seed(edges, 0, 0, "1::2::5::2024-03-04T13:05:00Z\n3::4::1::4-Mar-24\n"),
      seed(edges, 0, 1, "ana kettle teapot\nben\tcup\n"),
      seed(edges, 0, 3, "milk,bread\n\nsalt\n"),
      seed(edges, 1, 0, R"({"user":1,"item":"a","weight":2,"time":"2024-03-04"})"),
      seed(edges, 3, 0,
           "\x1F\x8B\x08\0\0\0\0\0\0\x03\x4B\xD4\x49\xE2\x02\0\xC5\x10\x97\x24\x04\0\0\0"sv),
      seed(edges, 4, 0, "\x28\xB5\x2F\xFD\x20\x04\x21\0\0a,b\n"sv),
      seed(item_weights, 0, 0, "item\tweight\na\t0.5\n"),
      seed(friends, 0, 0, "user|friend\na|b\n"),
      seed(item_tags, 0, 0, "movieId,title,genres\n1,Up,Comedy|Drama\n"),
      seed(user_tags, 1, 0, R"({"user":"a","tags":["x","y"]})"),
      seed(vectors, 0, 0, "id,species,a,b\ns1,rat,1,2e3\ns2,,3,4\n"),
      seed(landmarks, 0, 0, "id,x1,y1,x2,y2,x3,y3\ns1,0,0,1,0,0,1\n"),
      seed(landmarks, 2, 0, "LM=3\n0 0\n1 0\n0 1\nCURVES=1\nPOINTS=1\n2 2\nID=a\nSCALE=0.5\n"),
      seed(distances, 0, 0, "\"\",\"a\",\"b\"\n\"a\",0,1\n\"b\",1,0\n"),
      seed(labels, 0, 0, "id,label\ns1,rat\n"),
  };
}

void try_input(std::string_view input) {
  if (input.size() < 3) return;
  const auto choice = [&](std::size_t index) { return static_cast<unsigned char>(input[index]); };
  static const test::TemporaryDirectory directory;
  const auto path = directory.file(names.at(choice(1) % names.size()), input.substr(3));

  auto file = RowFile::open(path, static_cast<RowKind>(choice(0) % kinds), options_from(choice(2)));
  Result<bool> more = file.transform([](const RowFile&) { return true; });
  for (std::vector<Change> rows; more.value_or(false);) more = file->read(rows);
  std::filesystem::remove(path);  // Truncating it for the next input would wait for the disk.
  if (!more) require_refusal(more.error());
}

}  // namespace forage::fuzz
