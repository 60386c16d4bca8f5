#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "engine/engine.hpp"
#include "storage/transaction.hpp"
#include "tests/storage/faulty_disk.hpp"
#include "tests/storage/steps.hpp"
#include "tests/support/scratch_database.hpp"

namespace forage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

class Durability : public testing::TestWithParam<unsigned> {
 protected:
  Result<Database> open() {
    return attempt([&] {
      const Options options{.memory_bytes = step_memory};
      return Database(std::make_unique<Engine>(directory / "db", options, disk.environment()));
    });
  }

  /// Takes steps until the fault has struck.
  void step_until_fault(Database& database) {
    while (!disk.has_struck()) {
      const Result<void> taken = Step(next_step).take(database);
      ASSERT_TRUE(taken || disk.has_struck()) << outcome(taken);
      if (taken) Step(next_step++).take(model);
    }
  }

  /// Every acknowledged step is there, and the one in flight is there whole or not at all.
  void expect_intact(Database& database) {
    const std::vector<std::string> stored = contents_of(database);
    if (stored != model.contents()) Step(next_step).take(model);
    ++next_step;
    ASSERT_EQ(stored, model.contents());
    ASSERT_EQ(outcome(database.check()), "ok");
  }

  /// Opens the database and lets `fault` strike, now and then while it is still opening.
  void suffer(FaultyDisk::Fault fault) {
    const bool while_opening = random.below(8) == 0;
    if (while_opening) disk.fail_after(random.below(40), fault);
    if (Result<Database> database = open()) {
      if (!disk.has_struck()) disk.fail_after(random.below(150), fault);
      step_until_fault(*database);
    } else {
      ASSERT_TRUE(disk.has_struck()) << outcome(database);
    }
    ASSERT_TRUE(disk.has_struck());
    disk.mend();
  }

  void expect_intact_on_disk() {
    Result<Database> database = Database::open(directory / "db", {.access = Access::read});
    if (!database && model.contents().empty() && database.error().code == Code::not_found) return;
    ASSERT_EQ(outcome(database), "ok");
    expect_intact(*database);
  }

  TemporaryDirectory directory;
  FaultyDisk disk;
  GraphModel model;
  RandomChanges random{GetParam()};
  std::uint64_t next_step = GetParam() * 1'000'000ULL;
};

TEST_P(Durability, PowerLossAtAnyPointLosesNothingAcknowledged) {
  for (unsigned point = 0; point < 250 && !HasFailure(); ++point) {
    SCOPED_TRACE(point);
    suffer(FaultyDisk::Fault::dead);
    disk.lose_power(random.below(1'000'000));
    expect_intact_on_disk();
  }
}

TEST_P(Durability, AnIoErrorLosesNothingAcknowledged) {
  for (unsigned point = 0; point < 25 && !HasFailure(); ++point) {
    SCOPED_TRACE(point);
    suffer(FaultyDisk::Fault::one_off);
    expect_intact_on_disk();
  }
}

TEST_P(Durability, AFullDiskStopsWritesOnlyUntilThereIsRoom) {
  {
    Database database = must(open());
    for (unsigned point = 0; point < 2 && !HasFailure(); ++point) {
      disk.fail_after(random.below(100), FaultyDisk::Fault::full);
      step_until_fault(database);
      EXPECT_FALSE(database.write(Batch{}.remove("no", "room")));
      expect_intact(database);

      disk.mend();
      for (int tries = 0; !database.write(Batch{}.remove("some", "room")); ++tries) {
        ASSERT_LT(tries, 6000);
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
      }
      for (int step = 0; step < 20; ++step) {
        must(Step(next_step).take(database));
        Step(next_step++).take(model);
      }
    }
  }
  disk.lose_power(0);
  expect_intact_on_disk();
}

TEST_P(Durability, KillingTheProcessLosesNothingAcknowledged) {
  for (unsigned point = 0; point < 5 && !HasFailure(); ++point) {
    std::array<int, 2> pipe{};
    ASSERT_EQ(::pipe(pipe.data()), 0);
    std::array<std::string, 3> words{STEP_FOREVER, directory / "db", std::to_string(next_step)};
    std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data()};
    posix_spawn_file_actions_t output;
    ::posix_spawn_file_actions_init(&output);
    ::posix_spawn_file_actions_adddup2(&output, pipe[1], STDOUT_FILENO);
    pid_t child = 0;
    ASSERT_EQ(::posix_spawn(&child, arguments[0], &output, nullptr, arguments.data(), environ), 0);
    ::posix_spawn_file_actions_destroy(&output);
    ::close(pipe[1]);

    const std::uint64_t fatal_step = next_step + 1 + random.below(30);
    for (char acknowledgement = 0; ::read(pipe[0], &acknowledgement, 1) == 1;) {
      if (++next_step == fatal_step) {
        std::this_thread::sleep_for(std::chrono::microseconds{random.below(5000)});
        ::kill(child, SIGKILL);
      }
      Step(next_step - 1).take(model);
    }
    ::close(pipe[0]);
    int status = 0;
    ::waitpid(child, &status, 0);
    ASSERT_TRUE(WIFSIGNALED(status));
    expect_intact_on_disk();
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Durability, testing::Range(1U, 5U));

void flip_byte(const fs::path& file, std::uint64_t offset) {
  std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
  const int byte = stream.seekg(static_cast<std::streamoff>(offset)).get();
  stream.seekp(static_cast<std::streamoff>(offset)).put(static_cast<char>(byte ^ 0x10));
}

TEST(Damage, AFlippedByteIsReportedAndNeverAnsweredFrom) {
  ScratchDatabase database;
  RandomChanges random(1);
  database.write(random.changes(4000));
  must(database->compact());
  const auto answers = [](Database& source) {
    std::vector<std::string> all = contents_of(source);
    RandomChanges queries(2);
    for (int n = 0; n < 20; ++n) all.push_back(summary(must(source.recommend(queries.query()))));
    return all;
  };
  const std::vector<std::string> sound = answers(*database);
  database.close();

  int flips = 0;
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(database.path()), {})) {
    for (int n = 0; n < 4 && file.extension() == ".sst"; ++n, ++flips) {
      // The last bytes are RocksDB's footer, whose padding holds nothing.
      const std::uint64_t offset = n == 0 ? 5 : random.below(fs::file_size(file) - 53);
      flip_byte(file, offset);
      Result<Database> damaged = Database::open(database.path(), {.access = Access::read});
      if (damaged) {
        const auto answered = attempt([&] { return answers(*damaged); });
        EXPECT_TRUE(answered ? *answered == sound : answered.error().code == Code::corrupt);
      }
      EXPECT_THAT(outcome(damaged.and_then(&Database::check)), StartsWith("corrupt"))
          << file << offset;
      flip_byte(file, offset);
    }
  }
  EXPECT_GE(flips, 36);
}

TEST(Damage, AFlippedByteInTheLogIsNotTakenForItsEnd) {
  ScratchDatabase database({.sync = true});
  for (int n = 0; n < 20; ++n) database.write({Add{"ana", std::to_string(n)}});
  const TemporaryDirectory crashed;
  fs::copy(database.path(), crashed.path());
  for (const auto& entry : fs::directory_iterator(crashed.path())) {
    if (entry.path().extension() == ".log" && entry.file_size() > 500) flip_byte(entry, 500);
  }
  EXPECT_THAT(outcome(Database::open(crashed.path())), StartsWith("corrupt"));
}

TEST(Damage, CheckFindsPartsThatDisagree) {
  using enum storage::Family;
  for (const storage::Family family : {ids, names, user_items, item_users, samplers, degrees}) {
    ScratchDatabase database;
    database.write(RandomChanges(3).edges(3000));
    database.close();
    {
      Engine engine(database.path(), {});
      storage::Transaction transaction(engine.store);
      const storage::Key graph(engine.graph("default").state->id);
      transaction.snapshot().scan_from(family, graph, graph, [&](auto key, auto) {
        transaction.keys().erase(family, key);
        return false;
      });
      transaction.commit();
    }
    database.reopen();
    EXPECT_THAT(outcome(database->check()), HasSubstr("corrupt: graph \"default\" is damaged"));
  }
}

}  // namespace
}  // namespace forage::test
