package dev.penstock.runtime.internal.json;

import dev.penstock.internal.shaded.jackson.core.JsonLocation;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.Ids;
import dev.penstock.runtime.internal.model.Pin;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.text.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The JSON form of a run context, which other systems read and write too. */
public final class ContextJson {
  private final String source;

  private ContextJson(String source) {
    this.source = source;
  }

  public static JsonObject write(Context context) {
    return new JsonObject()
        .with("runId", context.runId())
        .with("pipelineId", context.pipelineId())
        .with("pipelineVersion", context.pipelineVersion())
        .with("attempt", context.attempt())
        .with("reason", context.reason())
        .with("dataIntervalStart", context.covers().map(Interval::start))
        .with("dataIntervalEnd", context.covers().map(Interval::end))
        .with("timezone", Views.zone(context.zone()))
        .with("inputAssets", context.pins().stream().map(ContextJson::pin).toList())
        .with("outputAssets", context.slots().stream().map(Views::slot).toList())
        .with("policy", context.policy())
        .with("parameters", context.writtenParameters());
  }

  /** Reads a context, which messages call {@code source}. */
  public static Context read(String json, String source) {
    return read(json, source, blank());
  }

  /** Reads a context, taking each field that it lacks from {@code defaults}. */
  public static Context read(String json, String source, Context defaults) {
    ContextJson reader = new ContextJson(source);
    try {
      JsonNode root = Json.tree(json);
      if (!root.isObject()) {
        throw reader.wrong("it is not a JSON object");
      }
      return reader.context(root, defaults);
    } catch (JsonProcessingException e) {
      // The parser's own message quotes the text.
      JsonLocation at = e.getLocation();
      throw reader.wrong("it is not valid JSON" + (at == null ? "" : " at line " + at.getLineNr()));
    }
  }

  private static Context blank() {
    return new Context(
        Ids.next(),
        "",
        Optional.empty(),
        1,
        Reason.MANUAL,
        Optional.empty(),
        ZoneOffset.UTC,
        List.of(),
        List.of(),
        Map.of(),
        new Context.Policy(false, false),
        References.UNRESOLVED);
  }

  private static JsonObject pin(Pin pin) {
    return Views.slot(pin.slot())
        .with("version", pin.version())
        .with("storageRef", pin.storageRef());
  }

  private Context context(JsonNode root, Context defaults) {
    ZoneId zone = text(root, "timezone").map(Times::zone).orElse(defaults.zone());
    JsonNode policy = root.path("policy");
    return new Context(
        text(root, "runId").orElse(defaults.runId()),
        text(root, "pipelineId").orElse(defaults.pipelineId()),
        text(root, "pipelineVersion").or(defaults::pipelineVersion),
        text(root, "attempt").map(this::attempt).orElse(defaults.attempt()),
        text(root, "reason").map(ContextJson::reason).orElse(defaults.reason()),
        interval(root, zone).or(defaults::covers),
        zone,
        items(root, "inputAssets")
            .map(in -> new Pin(slot(in), text(in, "version"), text(in, "storageRef").orElse("")))
            .toList(),
        items(root, "outputAssets").map(this::slot).toList(),
        parameters(root.path("parameters")),
        new Context.Policy(
            policy.path("qualityGate").asBoolean(defaults.hasQualityGate()),
            policy.path("piiLoggingAllowed").asBoolean(defaults.isPiiLoggingAllowed())),
        References.UNRESOLVED);
  }

  private Optional<Interval> interval(JsonNode root, ZoneId zone) {
    Optional<Instant> start = text(root, "dataIntervalStart").map(t -> Times.instant(t, zone));
    Optional<Instant> end = text(root, "dataIntervalEnd").map(t -> Times.instant(t, zone));
    if (start.isPresent() != end.isPresent()) {
      throw wrong("it has only one of dataIntervalStart and dataIntervalEnd");
    }
    return start.map(from -> new Interval(from, end.orElseThrow()));
  }

  private int attempt(String text) {
    if (!text.matches("\\d{1,9}")) {
      throw wrong("its attempt is not a whole number");
    }
    return Integer.parseInt(text);
  }

  private static Reason reason(String text) {
    return Stream.of(Reason.values())
        .filter(reason -> reason.name().equalsIgnoreCase(text))
        .findAny()
        .orElse(Reason.UNKNOWN);
  }

  private Slot slot(JsonNode item) {
    return new Slot(
        text(item, "asset").orElseThrow(() -> wrong("one of its assets has no 'asset' field")),
        text(item, "partition").orElse(""));
  }

  private Map<String, String> parameters(JsonNode object) {
    if (!object.isObject() && !object.isMissingNode() && !object.isNull()) {
      throw wrong("its parameters are not an object");
    }
    Map<String, String> parameters = new TreeMap<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      JsonNode value = field.getValue();
      if (!value.isNull()) {
        parameters.put(field.getKey(), value.isValueNode() ? value.asText() : value.toString());
      }
    }
    return parameters;
  }

  private Stream<JsonNode> items(JsonNode root, String name) {
    if (root.hasNonNull(name) && !root.get(name).isArray()) {
      throw wrong("its " + name + " are not an array");
    }
    return StreamSupport.stream(root.path(name).spliterator(), false);
  }

  private Optional<String> text(JsonNode object, String name) {
    if (object.path(name).isContainerNode()) {
      throw wrong("its " + name + " is not text");
    }
    return object.hasNonNull(name) ? Optional.of(object.get(name).asText()) : Optional.empty();
  }

  private PipelineException wrong(String cause) {
    return PipelineException.invalid("Cannot read " + source + ": " + cause + ".");
  }
}
