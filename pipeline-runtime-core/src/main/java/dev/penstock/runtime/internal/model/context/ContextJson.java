package dev.penstock.runtime.internal.model.context;

import dev.penstock.internal.shaded.jackson.core.JsonLocation;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.core.StreamReadFeature;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.cfg.JsonNodeFeature;
import dev.penstock.internal.shaded.jackson.databind.json.JsonMapper;
import dev.penstock.internal.shaded.jackson.databind.node.MissingNode;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.context.DefaultRunContext.JobPolicy;
import dev.penstock.runtime.internal.model.context.LaunchOrigin.ExternalLauncher;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Writes the JSON form of a run context, and reads it leniently, as other systems write it too. */
public final class ContextJson {
  // Numbers keep their digits: version 9.10 is not 9.1.
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final List<Map.Entry<Pattern, String>> SYNTAX_HINTS =
      List.of(
          hint("^Duplicate field", "a field appears twice"),
          hint("^Trailing token", "more follows the object"),
          hint("end-of-input", "it ends too early"),
          hint("code (47|35)\\)", "JSON has no comments"),
          hint("code (39|821[67]|822[012])\\b", "text goes in straight double quotes"),
          hint("code (160|8239)\\b", "that is a non-breaking space"),
          hint("code (125|93)\\)", "remove the comma before the bracket"),
          hint("code 96\\)", "remove the Markdown fence"),
          hint("character escape", "write a backslash as two"),
          hint("double-quote to start field", "a field's name goes in double quotes"),
          hint(
              "^(Unrecognized|Non-standard) token",
              "only true, false, null and numbers go without quotes"));

  private final String source;

  private ContextJson(String source) {
    this.source = source;
  }

  /** Writes a context with its references unresolved. Fields are never renamed or removed. */
  public static JsonObject write(DefaultRunContext context) {
    JsonObject json =
        new JsonObject()
            .with("runId", context.runId())
            .with("pipelineId", context.pipelineId())
            .with("pipelineVersion", context.pipelineVersion())
            .with("attempt", context.attempt())
            .with("reason", context.reason())
            .with("dataIntervalStart", context.covers().map(Interval::start))
            .with("dataIntervalEnd", context.covers().map(Interval::end))
            .with("timezone", PartitionTimeline.zoneName(context.timezone()))
            .with("inputAssets", context.pins().stream().map(ContextJson::pin).toList())
            .with("outputAssets", context.slots().stream().map(ContextJson::slotJson).toList())
            .with("policy", context.policy())
            .with("parameters", context.writtenParameters());
    return context
        .origin()
        .launcher()
        .map(launcher -> json.with("launcher", launcher))
        .orElse(json);
  }

  /** Starts the public JSON of something that belongs to a slot. */
  public static JsonObject slotJson(AssetSlot slot) {
    return new JsonObject()
        .with("asset", slot.asset())
        .with("partition", Optional.of(slot.partitionName()).filter(name -> !name.isEmpty()));
  }

  private static JsonObject pin(PinnedInput pin) {
    JsonObject json =
        slotJson(pin.slot()).with("version", pin.version()).with("storageRef", pin.storageRef());
    JsonObject whole = pin.stream().map(it -> json.with("stream", streamJson(it))).orElse(json);
    return pin.deleted() ? whole.with("deleted", true) : whole;
  }

  /** The public JSON of what a run has pinned of a streamed asset. */
  public static JsonObject streamJson(StreamPin pin) {
    return new JsonObject()
        .with("eventsFrom", pin.interval().map(Interval::start))
        .with("eventsUntil", pin.interval().map(Interval::end))
        .with("eventTime", pin.eventTime())
        .with("watermark", pin.watermark())
        .with("firstStep", pin.firstStep())
        .with("step", pin.step())
        .with("topicId", pin.topicId())
        .with("ranges", pin.ranges());
  }

  /** Reads a context, which messages call {@code source}. */
  public static DefaultRunContext read(String json, String source) {
    DefaultRunContext blank =
        DefaultRunContext.blank(
            UniqueIds.next(), "", Optional.empty(), 1, ZoneOffset.UTC, JobPolicy.NONE);
    return read(json, source, blank, false);
  }

  /**
   * Reads a context, taking each field that it lacks from {@code defaults}.
   *
   * @param zoneSettled whether the zone of the defaults outranks the offset of the context's times
   */
  public static DefaultRunContext read(
      String json, String source, DefaultRunContext defaults, boolean zoneSettled) {
    ContextJson reader = new ContextJson(source);
    try {
      JsonNode root = MAPPER.readTree(json.startsWith("\uFEFF") ? json.substring(1) : json);
      if (root.isMissingNode()) {
        throw reader.wrong("it is empty");
      }
      if (!root.isObject()) {
        throw reader.wrong("it is not a JSON object");
      }
      return reader.context(root, defaults, zoneSettled);
    } catch (JsonProcessingException e) {
      throw reader.wrong(explain(e));
    }
  }

  // The parser's own message quotes the text, which may hold a secret.
  private static String explain(JsonProcessingException e) {
    JsonLocation at = e.getLocation();
    String place =
        at == null ? "" : " at line %s, column %s".formatted(at.getLineNr(), at.getColumnNr());
    return SYNTAX_HINTS.stream()
        .filter(hint -> hint.getKey().matcher(String.valueOf(e.getOriginalMessage())).find())
        .findFirst()
        .map(hint -> "it is not valid JSON" + place + "; " + hint.getValue())
        .orElse("it is not valid JSON" + place);
  }

  private static Map.Entry<Pattern, String> hint(String parserSays, String cause) {
    return Map.entry(Pattern.compile(parserSays), cause);
  }

  private DefaultRunContext context(
      JsonNode root, DefaultRunContext defaults, boolean zoneSettled) {
    Stream<Optional<String>> times =
        Stream.of("dataIntervalStart", "dataIntervalEnd").map(name -> text(root, name));
    ZoneId zone =
        parsed(root, "timezone", TimeParser::zone)
            .or(() -> zoneSettled ? Optional.empty() : TimeParser.impliedZone(times))
            .orElse(defaults.timezone());
    JsonNode policy = object(root, "policy");
    return new DefaultRunContext(
        text(root, "runId").orElse(defaults.runId()),
        text(root, "pipelineId").orElse(defaults.pipelineId()),
        text(root, "pipelineVersion").or(defaults::pipelineVersion),
        text(root, "attempt").map(text -> count("attempt", text)).orElse(defaults.attempt()),
        text(root, "reason").map(ContextJson::reason).orElse(defaults.reason()),
        interval(root, zone).or(defaults::covers),
        zone,
        items(root, "inputAssets")
            .map(
                in ->
                    new PinnedInput(
                        slot(in), text(in, "version"), text(in, "storageRef").orElse("")))
            .toList(),
        items(root, "outputAssets").map(this::slot).toList(),
        parameters(object(root, "parameters")),
        new JobPolicy(
            text(policy, "qualityGate").map(ContextJson::isGate).orElse(defaults.hasQualityGate()),
            bool(policy, "piiLoggingAllowed").orElse(defaults.isPiiLoggingAllowed())),
        new LaunchOrigin(launcher(field(root, "launcher")), Optional.empty(), Map.of()),
        EnvReferences.UNRESOLVED);
  }

  private Optional<Interval> interval(JsonNode root, ZoneId zone) {
    Optional<Instant> start = parsed(root, "dataIntervalStart", t -> TimeParser.instant(t, zone));
    Optional<Instant> end = parsed(root, "dataIntervalEnd", t -> TimeParser.instant(t, zone));
    if (start.isPresent() != end.isPresent()) {
      throw wrong("it has only one of dataIntervalStart and dataIntervalEnd");
    }
    return start.map(from -> IntervalAdvice.templated(from, end.orElseThrow()));
  }

  /** Reads the launcher. One in another system's form is ignored, like any unknown field. */
  private Optional<ExternalLauncher> launcher(JsonNode object) {
    Optional<String> system = text(object, "system");
    Optional<String> runId = text(object, "runId");
    if (system.isEmpty() || runId.isEmpty()) {
      return Optional.empty();
    }
    Optional<Integer> tryNumber = text(object, "tryNumber").map(text -> count("tryNumber", text));
    return Optional.of(
        new ExternalLauncher(system.get(), text(object, "job").orElse(""), runId.get(), tryNumber));
  }

  private int count(String name, String text) {
    if (!text.matches("\\d{1,9}(\\.0+)?")) {
      throw wrong("its " + name + " is not a whole number");
    }
    return Integer.parseInt(text.replaceFirst("\\..*", ""));
  }

  private static Reason reason(String text) {
    return Stream.of(Reason.values())
        .filter(reason -> reason.name().equalsIgnoreCase(text))
        .findAny()
        .orElse(Reason.UNKNOWN);
  }

  // Another system may name its gate, where we only say whether there is one.
  private static boolean isGate(String text) {
    return !text.matches("(?i)false|no|0|off|none|disabled|report");
  }

  private AssetSlot slot(JsonNode item) {
    return new AssetSlot(
        text(item, "asset").orElseThrow(() -> wrong("one of its assets has no 'asset' field")),
        text(item, "partition").orElse(""));
  }

  private Map<String, String> parameters(JsonNode object) {
    Map<String, String> parameters = new TreeMap<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      JsonNode value = field.getValue();
      if (!value.isNull()) {
        parameters.put(field.getKey(), value.isValueNode() ? asText(value) : value.toString());
      }
    }
    return parameters;
  }

  private Stream<JsonNode> items(JsonNode root, String name) {
    JsonNode value = field(root, name);
    if (!value.isMissingNode() && !value.isArray()) {
      throw wrong("its " + name + " are not an array");
    }
    return StreamSupport.stream(value.spliterator(), false);
  }

  private JsonNode object(JsonNode root, String name) {
    JsonNode value = field(root, name);
    if (!value.isMissingNode() && !value.isObject()) {
      throw wrong("its field '" + name + "' is not an object");
    }
    return value;
  }

  private Optional<Boolean> bool(JsonNode object, String name) {
    Optional<String> text = text(object, name);
    if (text.isPresent() && !text.get().matches("(?i)true|false")) {
      throw wrong("its " + name + " is neither true nor false");
    }
    return text.map(Boolean::parseBoolean);
  }

  private <T> Optional<T> parsed(JsonNode object, String name, Function<String, T> parser) {
    Optional<String> text = text(object, name);
    try {
      return text.map(parser);
    } catch (PipelineException e) {
      throw PipelineException.invalid(
          "Cannot use the " + name + " of " + source + ". " + e.getMessage());
    }
  }

  /** Templates write empty text for what they do not know, so that counts as absent. */
  private Optional<String> text(JsonNode object, String name) {
    JsonNode value = field(object, name);
    if (value.isContainerNode()) {
      throw wrong("its " + name + " is not text");
    }
    return Optional.of(asText(value).strip()).filter(text -> !text.isEmpty());
  }

  private static String asText(JsonNode value) {
    return value.isBigDecimal() && Math.abs((long) value.decimalValue().scale()) <= 100
        ? value.decimalValue().toPlainString()
        : value.asText();
  }

  /**
   * Finds a field in any case and punctuation, since a run_id would otherwise be silently ignored.
   */
  private static JsonNode field(JsonNode object, String name) {
    if (object.hasNonNull(name)) {
      return object.get(name);
    }
    return object.properties().stream()
        .filter(field -> field.getKey().replaceAll("[\\h_-]", "").equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .filter(value -> !value.isNull())
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private PipelineException wrong(String cause) {
    return PipelineException.invalid("Cannot read " + source + ": " + cause + ".");
  }
}
