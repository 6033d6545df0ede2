package dev.penstock.runtime.internal.spec;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.SinkCapability;
import dev.penstock.runtime.spi.sink.SinkType;
import dev.penstock.runtime.spi.sink.StagingKind;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads the keys of one output that say which sink it goes to, and how. */
final class SinkReader {
  private static final String USE_VARIABLES =
      "options are stored as text, so set the sink's own variables instead";

  /** This option was a key of the output before there were options, and is still stored as one. */
  static final String STAGING_ROLE = "staging_role";

  private static final Map<String, SinkCapability> MODES =
      Map.of(
          "replace",
          SinkCapability.REPLACES,
          "append",
          SinkCapability.APPENDS,
          "merge",
          SinkCapability.MERGES);
  private static final String FOR_FILES = "is for files, not for a table; remove it";

  private final YamlFields output;
  private final SinkType type;

  private final String mode;
  private final Map<String, String> options = new TreeMap<>();

  /** Notes every problem of those keys. */
  SinkReader(YamlFields output, List<SinkType> installed) {
    this.output = output;
    Optional<SinkType> named = named(installed);
    boolean sinkIsKnown = named.isPresent() || !output.has("sink");
    // An output whose sink is unknown is read as a folder, which requires no further keys.
    type = named.orElseGet(() -> sinkIsKnown ? implied(installed) : BuiltInSinks.directory());
    mode =
        output
            .choice("mode", List.of("replace_partition", "replace", "append", "merge"))
            .orElse("");
    // They are asked for here so that they count as known keys, whichever sink refuses them.
    Stream.of("table", "location", "connection", STAGING_ROLE).forEach(output::node);
    checkPartitions();
    checkMerge();
    YamlFields declared = output.mapping("options");
    if (sinkIsKnown) {
      readOptions(declared);
      SinkKeys keys = new SinkKeys(output);
      type.validate(keys, new SinkKeys(declared));
      checkCapabilities(keys);
    }
  }

  String sinkName() {
    return type.name();
  }

  Optional<String> location() {
    return can(SinkCapability.KEEPS_VERSIONS)
        ? output.parsed("location", ValueParsers::place)
        : Optional.of(SpecReader.required(output, "table", ValueParsers::place));
  }

  /** Empty for a sink that keeps versions. */
  Optional<OutputSpec.TableSpec> table() {
    if (can(SinkCapability.KEEPS_VERSIONS)) {
      return Optional.empty();
    }
    return Optional.of(
        new OutputSpec.TableSpec(
            type.staging() == StagingKind.SQL_TABLE
                ? SpecReader.required(output, "connection", ValueParsers::name)
                : "",
            isIncremental() ? WriteMode.valueOf(mode.toUpperCase(Locale.ROOT)) : WriteMode.REPLACE,
            output.texts("keys"),
            Optional.of(output.texts("columns")).filter(named -> !named.isEmpty()),
            output.text("version_column"),
            output.text(STAGING_ROLE).or(() -> Optional.ofNullable(options.get(STAGING_ROLE)))));
  }

  Optional<CustomSinkSpec> customSink() {
    return InstalledSinks.isBuiltIn(type)
        ? Optional.empty()
        : Optional.of(CustomSinkSpec.of(type, options));
  }

  /** Outputs are published together, which only the store's transaction or one sink's can do. */
  static void requireAtomic(YamlFields root, List<OutputSpec> outputs, List<SinkType> installed) {
    List<OutputSpec> tables = outputs.stream().filter(it -> it.table().isPresent()).toList();
    if (outputs.size() < 2 || tables.isEmpty()) {
      return;
    }
    Optional<SinkType> solitary =
        installed.stream()
            .filter(type -> tables.stream().anyMatch(table -> table.sink().equals(type.name())))
            .filter(type -> !type.capabilities().contains(SinkCapability.SEVERAL_TABLES))
            .findFirst();
    if (solitary.isPresent()) {
      root.problem(
          "outputs",
          solitary.get().noun()
              + " cannot be published atomically with another output; give it a pipeline of its own");
    } else if (outputs.stream()
            .map(output -> List.of(output.sink(), output.connection(), output.customSink()))
            .distinct()
            .count()
        > 1) {
      root.problem(
          "outputs",
          "these outputs cannot be published atomically; make them all folders, or all tables on one connection, or split the pipeline");
    }
  }

  private Optional<SinkType> named(List<SinkType> installed) {
    Map<String, SinkType> byName = new LinkedHashMap<>();
    installed.forEach(each -> byName.put(each.name(), each));
    byName.remove(BuiltInSinks.hadoop().name());
    return output.choice("sink", List.copyOf(byName.keySet())).map(byName::get);
  }

  private SinkType implied(List<SinkType> installed) {
    if (output.has("table")) {
      return BuiltInSinks.jdbc();
    }
    String location = output.text("location").orElse("").toLowerCase(Locale.ROOT);
    List<SinkType> claiming =
        installed.stream()
            .filter(each -> each.schemes().stream().anyMatch(it -> location.startsWith(it + ":/")))
            .toList();
    if (claiming.size() > 1) {
      output.problem(
          "location",
          "several sinks take this location; set 'sink' to one of: "
              + String.join(", ", claiming.stream().map(SinkType::name).toList()));
    }
    return claiming.isEmpty() ? BuiltInSinks.directory() : claiming.get(0);
  }

  private void readOptions(YamlFields declared) {
    for (String name : declared.keys()) {
      if (!type.options().contains(name)) {
        declared.problem(
            name,
            "unknown option %s; the sink %s takes %s"
                .formatted(
                    SafeText.quote(name),
                    type.name(),
                    type.options().isEmpty()
                        ? "none"
                        : String.join(", ", new TreeSet<>(type.options()))));
      } else if (declared.text(name).filter(text -> isCredential(name, text)).isPresent()) {
        declared.problem(name, "'" + name + "' holds a credential; " + USE_VARIABLES);
      } else if (declared.text(name).filter(text -> text.contains("${")).isPresent()) {
        declared.problem(name, "'" + name + "' has a reference; " + USE_VARIABLES);
      } else {
        declared.text(name).ifPresent(text -> options.put(name, text));
      }
    }
    if (output.has(STAGING_ROLE) && declared.has(STAGING_ROLE)) {
      declared.problem(STAGING_ROLE, "'staging_role' is also a key of the output; keep one");
    }
  }

  private static boolean isCredential(String name, String value) {
    return SecretRedactor.holdsCredential(name + "=" + value);
  }

  private void checkCapabilities(SinkKeys keys) {
    String unused = "is not for the sink " + type.name() + "; remove it";
    if (can(SinkCapability.KEEPS_VERSIONS)) {
      keys.refuse(unused, "table", STAGING_ROLE);
    } else {
      keys.refuse(FOR_FILES, "location", "register_table");
      if (!can(SinkCapability.KEEPS_SNAPSHOTS)) {
        keys.refuse(FOR_FILES, "retain");
      }
    }
    if (!type.staging().isFolder()) {
      keys.refuse(FOR_FILES, "format", "encoding", "null_values");
    }
    if (type.staging() != StagingKind.SQL_TABLE) {
      keys.refuse(unused, "connection");
    }
    if (!type.options().contains(STAGING_ROLE)) {
      keys.refuse(unused, STAGING_ROLE);
    }
    checkMode();
  }

  private void checkMode() {
    if (can(SinkCapability.KEEPS_VERSIONS)) {
      if (isIncremental()) {
        output.problem("mode", "mode '" + mode + "' needs a table: add 'table' and 'connection'");
      }
      return;
    }
    List<String> taken =
        MODES.keySet().stream()
            .filter(name -> can(requireNonNull(MODES.get(name))))
            .sorted()
            .toList();
    if (!taken.contains(isIncremental() ? mode : "replace")) {
      output.problem(
          "mode",
          "the sink %s takes only the mode %s; set 'mode'"
              .formatted(type.name(), String.join(" or ", taken)));
    }
  }

  private void checkMerge() {
    List<String> keys = output.texts("keys");
    List<String> columns = output.texts("columns");
    Optional<String> version = output.text("version_column");
    if (!mode.equals("merge")) {
      new SinkKeys(output).refuse("needs 'mode: merge'", "keys", "columns", "version_column");
      return;
    }
    if (keys.isEmpty()) {
      output.problem("mode", "mode 'merge' needs 'keys', the columns that identify a row");
    }
    if (version.filter(name -> name.isBlank() || isAmong(keys, name)).isPresent()) {
      output.problem(
          "version_column", "'version_column' must name a column that is not one of 'keys'");
    }
    if (output.has("columns")) {
      Stream.concat(keys.stream(), version.stream())
          .filter(name -> !isAmong(columns, name))
          .forEach(
              name ->
                  output.problem(
                      "columns", "'columns' must list '" + name + "', since the merge goes by it"));
    }
  }

  /** A table may fold the case of names, so only its sink can tell two spellings apart. */
  private static boolean isAmong(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }

  private void checkPartitions() {
    boolean partitioned = output.has("partition_key");
    if (mode.equals("replace_partition") && !partitioned) {
      output.problem("mode", "mode 'replace_partition' needs a 'partition_key'");
    }
    if (!mode.isEmpty() && !mode.equals("replace_partition") && partitioned) {
      output.problem(
          "mode", "mode '" + mode + "' is for a whole asset; remove it or 'partition_key'");
    }
    if (output.has("partitions") && !partitioned) {
      output.problem("partitions", "'partitions' needs a 'partition_key'");
    }
  }

  private boolean isIncremental() {
    return mode.equals("append") || mode.equals("merge");
  }

  private boolean can(SinkCapability capability) {
    return type.capabilities().contains(capability);
  }
}
