package dev.penstock.testkit.simulation;

import java.util.List;

/** What the pipeline of a history writes, and how. */
enum OutputKind {
  FOLDER(""),
  DAILY_FOLDER(", partition_key: day"),
  LATE_FOLDER(", partition_key: day, partitions: {last: 3}"),

  /** Three pipelines, of which each reads the one before. */
  CHAIN(""),
  DAILY_CHAIN(", partition_key: day"),

  REPLACE(", mode: replace"),
  REPLACE_PARTITION(", partition_key: day"),
  LATE_TABLE(", partition_key: day, partitions: {last: 3}"),

  APPEND_BY_CURSOR(", mode: append"),
  APPEND_BY_DATE(", mode: append"),

  /** Neighbouring days share a key, which the contract forbids. */
  APPEND_WITH_KEY(", mode: append, contract: orders.odcs.yaml"),

  MERGE_BY_CURSOR(", mode: merge, keys: [id]"),
  MERGE_BY_DATE(", mode: merge, keys: [id]"),
  MERGE_BY_VERSION(", mode: merge, keys: [id], version_column: version"),

  /** The job fills the staging table with its own SQL, and leaves a column out. */
  MERGE_BY_SQL(", mode: merge, keys: [id]"),
  MERGE_OF_COLUMNS(", mode: merge, keys: [id], columns: [id, value, version]");

  /** The asset of each stage. Only a chain has more than the first. */
  static final List<String> ASSETS = List.of("silver", "gold", "report");

  private final String settings;

  OutputKind(String settings) {
    this.settings = settings;
  }

  boolean isChain() {
    return this == CHAIN || this == DAILY_CHAIN;
  }

  boolean isTable() {
    return compareTo(REPLACE) >= 0;
  }

  boolean isIncrement() {
    return isAppend() || isMerge();
  }

  boolean isAppend() {
    return settings.contains("append");
  }

  boolean isMerge() {
    return settings.contains("merge");
  }

  boolean hasCursor() {
    return this == APPEND_BY_CURSOR || this == MERGE_BY_CURSOR;
  }

  boolean stagesBySql() {
    return this == MERGE_BY_SQL || this == MERGE_OF_COLUMNS;
  }

  boolean isPartitioned() {
    return settings.contains("partition_key");
  }

  /** How many partitions a run writes at least. */
  int window() {
    return settings.contains("last: 3") ? 3 : 1;
  }

  String definition(String pipeline, int stage, boolean keepsOneVersion, boolean pooled) {
    return "pipeline: %s\nowner: ops\nruntime_config: {max_attempts: 100%s}\n%soutputs: [{asset: %s%s%s%s}]\n"
        .formatted(
            pipeline,
            pooled ? ", pool: warehouse" : "",
            stage == 0 ? "" : "inputs: [{asset: " + ASSETS.get(stage - 1) + "}]\n",
            ASSETS.get(stage),
            isTable()
                ? ", table: orders, connection: warehouse"
                : ", location: history/lake/" + ASSETS.get(stage),
            settings,
            keepsOneVersion ? ", retain: {versions: 1}" : "");
  }
}
