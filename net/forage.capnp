# The messages between foraged and its clients; docs/protocol.md describes the conversation.
#
# Fields mean what the JSON fields of the same names do. A null pointer is an absent field, which
# takes its default. An optional number is a union of `none` and `value`. Times are Unix seconds and
# durations are seconds. Ordinals never change: add new fields at the end.

@0xd3a41c7be5f09268;

struct Call {
  id @0 :UInt64;         # Comes back in the reply. Start at 1.
  timeoutMs @1 :UInt32;  # How long the call may wait to start; 0 leaves that to the daemon.
  body :union {
    hello @2 :Hello;  # First on every connection.
    request @3 :Request;
    importBegin @4 :Import;
    importRows @5 :ImportRows;
    importEnd @6 :Empty;
  }
}

struct Reply {
  id @0 :UInt64;  # 0 on an error that ends the connection.
  body :union {
    error @1 :Error;
    hello @2 :Hello;
    answer @3 :Answer;
    accepted @4 :Empty;     # To importBegin and importRows.
    imported @5 :Imported;  # To importEnd.
  }
}

struct Hello {
  version @0 :UInt32;  # This schema is version 1.
  token @1 :Text;
}

struct Error {
  code @0 :Code;
  message @1 :Text;

  enum Code {
    invalid @0;
    notFound @1;
    tooLarge @2;
    busy @3;
    unauthorized @4;
    unavailable @5;
    corrupt @6;
    io @7;
  }
}

struct Request {
  union {
    write @0 :Batch;
    recommend @1 :Recommend;
    walk @2 :Recommend;
    evaluate @3 :Evaluate;
    compare @4 :Evaluate;
    tune @5 :Tune;
    show @6 :Show;
    stats @7 :Stats;
    export @8 :Export;
    check @9 :Empty;
    compact @10 :Empty;
    backup @11 :Backup;
    drop @12 :Drop;
    classify @13 :Classify;
    neighbors @14 :Neighbors;
    validate @15 :Validate;
    distances @16 :Distances;
  }
}

struct Answer {
  union {
    write @0 :Written;
    recommend @1 :Recommendations;
    walk @2 :Moves;
    evaluate @3 :Evaluation;
    compare @4 :Comparison;
    tune @5 :Tuning;
    show @6 :Shown;
    stats @7 :Statistics;
    export @8 :Exported;
    check @9 :Checked;
    compact @10 :Compacted;
    backup @11 :BackedUp;
    drop @12 :Dropped;
    classify @13 :Classification;
    neighbors @14 :Neighborhood;
    validate @15 :Validation;
    distances @16 :DistanceTable;
  }
}

struct Empty {}

struct NamedNumber { key @0 :Text; value @1 :Float64; }
struct NamedCount { key @0 :Text; value @1 :UInt64; }
struct NamedText { key @0 :Text; value @1 :Text; }

# ---- Writing ----

struct Batch {
  changes @0 :List(Change);
  graph @1 :Text = "default";
  collection @2 :Text = "default";
  source @3 :Text;
  sequence :union { none @4 :Void; value @5 :UInt64; }
}

struct Written {
  applied @0 :UInt64;
  expired :union { none @1 :Void; value @2 :UInt64; }
  position :union { none @3 :Void; value @4 :UInt64; }
}

struct Change {
  union {
    add @0 :Add;
    set @1 :Set;
    remove @2 :Remove;
    forget @3 :Forget;
    hide @4 :Item;
    unhide @5 :Item;
    weigh @6 :Weigh;
    befriend @7 :Befriend;
    unfriend @8 :Unfriend;
    tag @9 :Tag;
    expire @10 :Expire;
    put @11 :Put;
  }

  struct Add {
    user @0 :Text;
    item @1 :Text;
    weight @2 :Float64 = 1;
    time :union { none @3 :Void; value @4 :Int64; }
  }
  struct Set {
    user @0 :Text;
    item @1 :Text;
    weight :union { none @2 :Void; value @3 :Float64; }
    time :union { none @4 :Void; value @5 :Int64; }
  }
  struct Remove { user @0 :Text; item @1 :Text; }
  struct Forget { user @0 :Text; item @1 :Text; id @2 :Text; }
  struct Item { item @0 :Text; }
  struct Weigh {
    item @0 :Text;
    weight :union { none @1 :Void; value @2 :Float64; }
  }
  struct Befriend { user @0 :Text; friend @1 :Text; weight @2 :Float64 = 2; }
  struct Unfriend { user @0 :Text; friend @1 :Text; }
  struct Tag { user @0 :Text; item @1 :Text; tags @2 :List(Text); }
  struct Expire {
    before :union { none @0 :Void; value @1 :Int64; }
  }
  struct Put {
    id @0 :Text;
    label @1 :Text;
    vector @2 :List(Float64);
    landmarks @3 :List(List(Float64));
    distances @4 :List(NamedNumber);
  }
}

# ---- Importing and exporting ----

enum RowKind {
  edges @0;
  itemWeights @1;
  friends @2;
  itemTags @3;
  userTags @4;
  vectors @5;
  landmarks @6;
  distances @7;
  labels @8;
}

struct Import {
  as @0 :RowKind;
  accumulate @1 :Bool;
  replace @2 :Bool;
  numberedUsers @3 :Bool;
  graph @4 :Text = "default";
  collection @5 :Text = "default";
}

struct ImportRows { rows @0 :List(Change); }

struct Imported {
  rows @0 :UInt64;
  skipped @1 :UInt64;
  repeated @2 :Bool;
  columns @3 :List(NamedText);
  position :union { none @4 :Void; value @5 :UInt64; }
}

struct Export {
  as @0 :RowKind;
  cursor @1 :UInt64;
  graph @2 :Text = "default";
  collection @3 :Text = "default";
  after :union { none @4 :Void; value @5 :UInt64; }
}

struct Exported {
  rows @0 :List(Change);
  next :union { none @1 :Void; value @2 :UInt64; }
}

# ---- Recommending ----

enum Algorithm { spread @0; bird @1; emu @2; weaver @3; tanimoto @4; popular @5; }

struct Recommend {
  user @0 :Text;
  items @1 :List(Seed);
  algorithm @2 :Algorithm;
  top @3 :UInt64 = 10;
  offset @4 :UInt64;
  topUsers @5 :UInt64;
  excludeUsers @6 :List(Text);
  includeSeen @7 :Bool;
  minSupport @8 :UInt64 = 1;
  fallback @9 :Bool = true;
  exclude @10 :List(Text);
  only @11 :List(Text);
  tags @12 :List(Text);
  withoutTags @13 :List(Text);
  halfLife :union { none @14 :Void; value @15 :Float64; }
  explain @16 :Bool;
  draws @17 :UInt64 = 1000;
  depth @18 :UInt64 = 1;
  rank @19 :Rank;
  seed @20 :UInt64;
  strangerWeight @21 :Float64 = 1;
  k @22 :UInt64 = 7;
  traitWeight @23 :Float64;
  userTags @24 :List(Text);
  neighborTies @25 :NeighborTies;
  graph @26 :Text = "default";
  after :union { none @27 :Void; value @28 :UInt64; }

  struct Seed { id @0 :Text; weight @1 :Float64 = 1; }
  enum Rank { visits @0; consensus @1; trust @2; }
  enum NeighborTies { share @0; first @1; }
}

struct Recommendations {
  items @0 :List(Scored);
  users @1 :List(Scored);
  unknown @2 :List(Text);
  algorithm @3 :Algorithm;

  struct Scored { id @0 :Text; score @1 :Float64; because @2 :List(Text); }
}

struct Moves {
  items @0 :List(Text);
  referrers @1 :List(Text);
  unknown @2 :List(Text);
}

# ---- Evaluating and tuning ----

struct Evaluate {
  base @0 :Recommend;  # The settings to score.
  test @1 :List(TestCase);
  holdout :union { none @2 :Void; value @3 :Float64; }
  leaveOneOut @4 :Bool;
  cold @5 :Bool;
  tiers @6 :Bool;
  minItems @7 :UInt64;
  sample :union { none @8 :Void; value @9 :UInt64; }

  struct TestCase { user @0 :Text; items @1 :List(Text); }
}

struct Evaluation {
  users @0 :UInt64;
  recall @1 :Float64;
  ndcg @2 :Float64;
  precision @3 :Float64;
  hitRate @4 :Float64;
  coverage @5 :Float64;
}

struct Comparison {
  algorithms @0 :List(Contender);

  struct Contender { base @0 :Evaluation; algorithm @1 :Algorithm; queryMs @2 :Float64; }
}

struct Tune {
  budget @0 :Float64 = 60;
  top @1 :UInt64 = 20;
  seed @2 :UInt64;
  reset @3 :Bool;
  graph @4 :Text = "default";
}

struct Tuning {
  stored @0 :Bool;
  trials @1 :UInt64;
  current @2 :Evaluation;
  tuned @3 :Evaluation;
  constants @4 :List(NamedNumber);
}

# ---- Inspecting and administering ----

struct Show {
  user @0 :Text;
  item @1 :Text;
  top @2 :UInt64 = 1000;
  offset @3 :UInt64;
  graph @4 :Text = "default";
  after :union { none @5 :Void; value @6 :UInt64; }
}

struct Shown {
  edges @0 :List(Edge);
  total @1 :UInt64;
  tags @2 :List(Text);
  friends @3 :List(Edge);
  weight :union { none @4 :Void; value @5 :Float64; }
  hidden :union { none @6 :Void; value @7 :Bool; }
  unknown @8 :List(Text);

  struct Edge {
    id @0 :Text;
    weight @1 :Float64;
    time :union { none @2 :Void; value @3 :Int64; }
  }
}

struct Stats {
  graph @0 :Text = "default";
  collection @1 :Text = "default";
  after :union { none @2 :Void; value @3 :UInt64; }
}

struct Statistics {
  users @0 :UInt64;
  items @1 :UInt64;
  edges @2 :UInt64;
  friendships @3 :UInt64;
  specimens @4 :UInt64;
  graphs @5 :List(Text);
  collections @6 :List(Text);
  format @7 :UInt32;
  diskBytes @8 :List(NamedCount);
  cache @9 :Cache;
  log @10 :Log;
  holds :union { none @11 :Void; value @12 :RowKind; }

  struct Cache {
    bytes @0 :UInt64;
    capacityBytes @1 :UInt64;
    hits @2 :UInt64;
    misses @3 :UInt64;
    hitRate @4 :Float64;
  }
  struct Log {
    position @0 :UInt64;
    lag @1 :UInt64;
    invalid @2 :UInt64;
    stopped @3 :Text;
    connected @4 :Bool;
  }
}

struct Checked { ok @0 :Bool = true; edges @1 :UInt64; specimens @2 :UInt64; }
struct Compacted { bytesBefore @0 :UInt64; bytesAfter @1 :UInt64; }
struct Backup { directory @0 :Text; }  # Within the daemon's --backup-dir.
struct BackedUp { files @0 :UInt64; bytes @1 :UInt64; }
struct Drop { graph @0 :Text; collection @1 :Text; }
struct Dropped { dropped @0 :Text; }

# ---- Specimens ----

enum Metric {
  euclidean @0;
  manhattan @1;
  cosine @2;
  procrustes @3;
  partial @4;
  riemannian @5;
  sizeAndShape @6;
}

enum Ties { report @0; remove @1; random @2; }

struct Unknown {
  id @0 :Text;
  vector @1 :List(Float64);
  landmarks @2 :List(List(Float64));
  distances @3 :List(NamedNumber);
}

struct Neighbor { id @0 :Text; label @1 :Text; distance @2 :Float64; share @3 :Float64 = 1; }

struct Layout {
  explained :union { none @0 :Void; value @1 :Float64; }
  unknowns @2 :List(Place);
  specimens @3 :List(Place);

  struct Place { id @0 :Text; label @1 :Text; x @2 :Float64; y @3 :Float64; }
}

struct Neighbors {
  id @0 :Text;
  vector @1 :List(Float64);
  landmarks @2 :List(List(Float64));
  distances @3 :List(NamedNumber);
  unknowns @4 :List(Unknown);
  k @5 :UInt64 = 10;
  metric :union { none @6 :Void; value @7 :Metric; }
  layout @8 :Bool;
  collection @9 :Text = "default";
  after :union { none @10 :Void; value @11 :UInt64; }
}

struct Neighborhood {
  neighbors @0 :List(Neighbor);
  unknowns @1 :List(UnknownNeighbors);
  metric :union { none @2 :Void; value @3 :Metric; }
  layout @4 :Layout;

  struct UnknownNeighbors { id @0 :Text; neighbors @1 :List(Neighbor); }
}

struct Classify {
  id @0 :Text;
  vector @1 :List(Float64);
  landmarks @2 :List(List(Float64));
  distances @3 :List(NamedNumber);
  unknowns @4 :List(Unknown);
  k @5 :UInt64 = 10;
  ties @6 :Ties;
  balanced @7 :UInt64;
  sampleSize :union { none @8 :Void; value @9 :UInt64; }
  seed @10 :UInt64;
  metric :union { none @11 :Void; value @12 :Metric; }
  layout @13 :Bool;
  collection @14 :Text = "default";
  after :union { none @15 :Void; value @16 :UInt64; }
}

struct Verdict { label @0 :Text; tied @1 :List(Text); votes @2 :List(NamedNumber); }

struct Classification {
  majority @0 :Verdict;
  weighted @1 :Verdict;
  neighbors @2 :List(Neighbor);
  unknowns @3 :List(Identification);
  metric :union { none @4 :Void; value @5 :Metric; }
  layout @6 :Layout;
  warnings @7 :List(Text);

  struct Identification {
    id @0 :Text;
    majority @1 :Verdict;
    weighted @2 :Verdict;
    neighbors @3 :List(Neighbor);
  }
}

struct Validate {
  kMax @0 :UInt64 = 10;
  ties @1 :Ties = remove;
  balanced @2 :UInt64;
  sampleSize :union { none @3 :Void; value @4 :UInt64; }
  withoutLabels @5 :List(Text);
  seed @6 :UInt64;
  percentiles @7 :List(Float64) = [5, 95];
  details @8 :Bool;
  metric :union { none @9 :Void; value @10 :Metric; }
  collection @11 :Text = "default";
  after :union { none @12 :Void; value @13 :UInt64; }
}

struct Validation {
  specimens @0 :UInt64;
  steps @1 :List(Step);
  best @2 :BestSteps;
  balanced :union { none @3 :Void; value @4 :UInt64; }
  sampleSize :union { none @5 :Void; value @6 :UInt64; }
  percentiles @7 :List(Float64);
  metric :union { none @8 :Void; value @9 :Metric; }
  details @10 :List(Trial);
  warnings @11 :List(Text);

  struct Accuracy {
    accuracy @0 :Float64;
    correct @1 :UInt64;
    low :union { none @2 :Void; value @3 :Float64; }
    high :union { none @4 :Void; value @5 :Float64; }
    rounds @6 :List(Float64);
  }
  struct Step { k @0 :UInt64; majority @1 :Accuracy; weighted @2 :Accuracy; }
  struct ConfusionRow { label @0 :Text; predicted @1 :List(NamedCount); tied @2 :UInt64; }
  struct BestStep { k @0 :UInt64; accuracy @1 :Float64; confusion @2 :List(ConfusionRow); }
  struct BestSteps { majority @0 :BestStep; weighted @1 :BestStep; }
  struct Trial {
    id @0 :Text;
    label @1 :Text;
    round :union { none @2 :Void; value @3 :UInt64; }
    k @4 :UInt64;
    majority @5 :Verdict;
    weighted @6 :Verdict;
  }
}

struct Distances {
  id @0 :Text;
  cursor @1 :UInt64;
  metric :union { none @2 :Void; value @3 :Metric; }
  collection @4 :Text = "default";
  after :union { none @5 :Void; value @6 :UInt64; }
}

struct DistanceTable {
  ids @0 :List(Text);
  rows @1 :List(Row);
  next :union { none @2 :Void; value @3 :UInt64; }
  metric :union { none @4 :Void; value @5 :Metric; }

  struct Row { id @0 :Text; distances @1 :List(Float64); }
}
