package dev.penstock.quality.internal.draft;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.quality.internal.odcs.OdcsMapping;
import dev.penstock.quality.internal.odcs.YamlText;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.FileData;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.internal.text.SafeText;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Drafts a contract that some files meet: names, types, what is never null, and a key. It has no
 * bounds or lists, which would only repeat the sample, and put its values in a file that is shared.
 */
public final class ContractInference {
  private static final Pattern KEY_NAME =
      Pattern.compile("(?i:(.*[_ -])?(id|key|code|uuid|no|number))|.*[a-z](Id|ID)");
  private static final int MAX_KEYS_TRIED = 5;

  private final String name;
  private final FileData data;
  private final Map<String, ColumnProfile> profiles = new LinkedHashMap<>();
  private final List<String> unreadable = new ArrayList<>();
  private long rows;

  private ContractInference(String name, FileData data) {
    this.name = name;
    this.data = data;
  }

  /** The contract as YAML. It reads the files three times, or more if a type is given up. */
  public static String draft(String name, FileData data, LongConsumer progress)
      throws UnreadableDataException, InterruptedException {
    if (!data.files().stream().allMatch(file -> Files.isRegularFile(file.path()))) {
      throw new UnreadableDataException("a pipe cannot be read twice; save it to a file");
    }
    ContractInference inference = new ContractInference(name, data);
    inference.profile(progress);
    Optional<String> key = inference.verify(progress);
    return inference.comments() + YamlText.of(inference.contract(key));
  }

  /** The comments at the top of the draft, on the columns that got no type or stayed strings. */
  private String comments() {
    StringBuilder text = new StringBuilder();
    for (String column : unreadable) {
      text.append(
          "# %s is drafted with no type: its values cannot be read exactly, so a rule on them would be ERROR.\n"
              .formatted(SafeText.quote(column)));
    }
    for (var column : profiles.entrySet()) {
      String start = "# " + SafeText.quote(column.getKey()) + " is drafted as a string: ";
      column.getValue().whyString().ifPresent(doubt -> text.append(start + doubt + "\n"));
    }
    return text.toString();
  }

  private void profile(LongConsumer progress) throws UnreadableDataException, InterruptedException {
    boolean allText = data.files().get(0).format() == DataFile.FileFormat.CSV;
    data.names().stream()
        .filter(column -> !column.isBlank())
        .forEach(column -> profiles.put(column, new ColumnProfile(allText, 0)));
    if (profiles.isEmpty()) {
      throw new UnreadableDataException("it names no column");
    }
    Map<String, ColumnGap> gaps = new TreeMap<>();
    data.read(
        new RowBatch(
            profiles.keySet().stream()
                .map(column -> DataColumn.of(column, LogicalType.ANY))
                .toList(),
            new RowBatch.BatchListener() {
              @Override
              public void rows(RowBatch batch) {
                batch.top().forEach(ContractInference.this::add);
                rows += batch.size();
                progress.accept(rows);
              }

              @Override
              public void partEnded(Map<String, ColumnGap> more) {
                gaps.putAll(more);
              }
            }));
    for (Map.Entry<String, ColumnGap> gap : gaps.entrySet()) {
      if (gap.getValue().kind() != ColumnGap.Kind.UNREADABLE) {
        throw new UnreadableDataException(gap.getValue().cause());
      }
      // Values from other files are discarded, since any rule on the column would be ERROR.
      profiles.put(gap.getKey(), new ColumnProfile(allText, 0));
      unreadable.add(gap.getKey());
    }
  }

  private void add(CellVector cells) {
    ColumnProfile profile = profile(cells.column());
    for (int i = 0; i < cells.size(); i++) {
      if (!cells.isNull(i) && !cells.doubtful().get(i)) {
        profile.add(cells.state(i) == CellVector.CONTAINER ? cells.container(i) : cells.raw(i));
      }
    }
  }

  /** Checks the draft, gives up the types that fail, and finds the first key that holds. */
  private Optional<String> verify(LongConsumer progress)
      throws UnreadableDataException, InterruptedException {
    ContractTable table = OdcsLoader.load(name, contract(Optional.empty())).tables().get(0);
    List<DataMetric> types =
        table.topColumns().stream()
            .<DataMetric>map(
                column -> new DataMetric.BadValues(column, List.of(new ValueRule.OfType())))
            .toList();
    List<DataMetric> keys =
        table.topColumns().stream()
            .filter(column -> rows > 1 && KEY_NAME.matcher(column.name()).matches())
            .filter(column -> profile(column).couldBeKey(rows))
            .limit(MAX_KEYS_TRIED)
            .<DataMetric>map(column -> new DataMetric.RepeatedKeys(List.of(column), true))
            .toList();
    List<DataMetric> metrics = Stream.concat(types.stream(), keys.stream()).toList();
    MetricValues found =
        data.measure(new MetricPlan(table, metrics, key -> Optional.empty(), progress));
    Predicate<DataMetric> holds =
        metric -> found.of(metric) instanceof MetricValue.RowCounts count && count.total() == 0;
    List<DataColumn> refuted =
        types.stream().filter(holds.negate()).map(metric -> metric.columns().get(0)).toList();
    refuted.forEach(column -> profile(column).fallBackToString());
    if (refuted.stream().anyMatch(column -> column.type().isNumeric())) {
      // A column that is no longer numeric may have decided another's decimal sign.
      return verify(progress);
    }
    return keys.stream().filter(holds).map(key -> key.columns().get(0).name()).findFirst();
  }

  private ColumnProfile profile(DataColumn column) {
    return requireNonNull(profiles.get(column.name()));
  }

  private Map<String, Object> contract(Optional<String> key) {
    List<OdcsMapping> properties = new ArrayList<>();
    profiles.forEach(
        (column, profile) -> {
          OdcsMapping property = profile.describe(OdcsMapping.of("name", column), rows);
          properties.add(
              key.equals(Optional.of(column)) ? property.with("primaryKey", true) : property);
        });
    OdcsMapping object = OdcsMapping.of("name", name).with("properties", properties);
    if (rows > 0) {
      object =
          object.adding(
              "quality", OdcsMapping.of("metric", "rowCount").with("mustBeGreaterThan", 0));
    }
    return OdcsMapping.contract(name, "0.1.0", "draft", List.of(object)).toMap();
  }
}
