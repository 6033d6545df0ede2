package dev.penstock.server.internal.lineage;

import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignEvent;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignEvent.JobStage;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignEvent.ReportedDataset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the names in an OpenLineage event, and of its facets only parents and symlinks. */
final class LineageEventReader {
  private static final int MAX_DATASETS = 1_000;
  private static final int MAX_SYMLINKS = 10;
  private static final String OWN_PRODUCER = "urn:penstock:";
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Producers in Python often leave the offset out, and mean UTC; some put a space for the T. */
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .optionalEnd()
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final JsonCursor json;
  private final Set<String> present = new HashSet<>();
  private final Set<String> ancestors = new LinkedHashSet<>();
  private @Nullable Instant time;
  private @Nullable String producer;
  private @Nullable String schema;
  private @Nullable String runId;
  private @Nullable DatasetName job;
  private JobStage stage = JobStage.UNDER_WAY;
  private List<ReportedDataset> inputs = List.of();
  private List<ReportedDataset> outputs = List.of();

  private LineageEventReader(JsonCursor json) {
    this.json = json;
  }

  /**
   * Returns empty for an event that adds no edges: Penstock's own, a DatasetEvent, or a JobEvent
   * that lists neither inputs nor outputs.
   *
   * @throws PipelineException naming the field that is wrong
   */
  static Optional<ForeignEvent> read(byte[] body) {
    return JsonCursor.read(body, json -> new LineageEventReader(json).event());
  }

  private Optional<ForeignEvent> event() throws IOException {
    json.object(this::field);
    Instant at = json.required("eventTime", time);
    boolean own = json.required("producer", producer).startsWith(OWN_PRODUCER);
    json.required("schemaURL", schema);
    if (present.contains("dataset") && job == null && runId == null) {
      return Optional.empty();
    }
    DatasetName name = json.required("job", job);
    if (present.contains("eventType")) {
      json.required("run", runId);
    }
    if (own || (runId == null && !present.contains("inputs") && !present.contains("outputs"))) {
      return Optional.empty();
    }
    return Optional.of(
        new ForeignEvent(
            name.namespace(),
            name.name(),
            at,
            runId == null ? JobStage.DECLARED : stage,
            Optional.ofNullable(runId),
            List.copyOf(ancestors),
            inputs,
            outputs));
  }

  private void field(String name) throws IOException {
    switch (name) {
      case "eventTime" -> time = time();
      case "producer" -> producer = json.text();
      case "schemaURL" -> schema = json.text();
      case "eventType" -> stage = stage();
      case "run" -> run();
      case "job" -> job = name(json, other -> {});
      case "inputs" -> inputs = json.array(MAX_DATASETS, LineageEventReader::dataset);
      case "outputs" -> outputs = json.array(MAX_DATASETS, LineageEventReader::dataset);
      case "dataset" -> dataset(json);
      default -> {
        return;
      }
    }
    present.add(name);
  }

  private Instant time() throws IOException {
    String text = json.text();
    try {
      if (Character.isDigit(text.charAt(0))) {
        return OffsetDateTime.parse(text.replace(' ', 'T'), TIME).toInstant();
      }
    } catch (DateTimeParseException e) {
      throw notATime();
    }
    throw notATime();
  }

  private PipelineException notATime() {
    return json.mustBe("a time such as 2026-07-03T16:00:00Z");
  }

  private JobStage stage() throws IOException {
    return switch (json.text()) {
      case "START", "RUNNING", "OTHER" -> JobStage.UNDER_WAY;
      case "FAIL", "ABORT" -> JobStage.CUT_SHORT;
      case "COMPLETE" -> JobStage.COMPLETE;
      default -> throw json.mustBe("START, RUNNING, COMPLETE, ABORT, FAIL or OTHER");
    };
  }

  private void run() throws IOException {
    json.object(
        name -> {
          if (name.equals("runId")) {
            runId = uuid(json).orElseThrow(() -> json.mustBe("a UUID"));
          } else if (name.equals("facets")) {
            json.within(unused -> parents(), "parent")
                .ifPresent(
                    ids -> {
                      ancestors.clear();
                      ancestors.addAll(ids);
                    });
          }
        });
    json.required("runId", runId);
  }

  /** Reads the ids of parent runs. An id that is not a UUID cannot be ours, and is ignored. */
  private Collection<String> parents() throws IOException {
    Map<String, String> ids = new HashMap<>();
    json.object(
        name -> {
          Optional<Optional<String>> id =
              switch (name) {
                case "run" -> json.within(LineageEventReader::uuid, "runId");
                case "root" -> json.within(LineageEventReader::uuid, "run", "runId");
                default -> Optional.empty();
              };
          id.flatMap(Function.identity()).ifPresent(found -> ids.put(name, found));
        });
    return ids.values();
  }

  private static Optional<String> uuid(JsonCursor json) throws IOException {
    return Optional.of(json.text().toLowerCase(Locale.ROOT)).filter(UUID.asMatchPredicate());
  }

  private static ReportedDataset dataset(JsonCursor json) throws IOException {
    List<DatasetName> aliases = new ArrayList<>();
    DatasetName name =
        name(
            json,
            field -> {
              if (field.equals("facets") && aliases.isEmpty()) {
                json.within(LineageEventReader::symlinks, "symlinks", "identifiers")
                    .ifPresent(aliases::addAll);
              }
            });
    return new ReportedDataset(name, List.copyOf(aliases));
  }

  private static List<DatasetName> symlinks(JsonCursor json) throws IOException {
    return json.array(MAX_SYMLINKS, link -> name(link, other -> {}));
  }

  private static DatasetName name(JsonCursor json, JsonCursor.FieldReader others)
      throws IOException {
    Map<String, String> parts = new HashMap<>();
    json.object(
        field -> {
          if (field.equals("namespace") || field.equals("name")) {
            parts.put(field, json.text());
          } else {
            others.read(field);
          }
        });
    return new DatasetName(
        json.required("namespace", parts.get("namespace")),
        json.required("name", parts.get("name")));
  }
}
