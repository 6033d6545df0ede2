package dev.penstock.runtime.internal.model.context;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.OutputAsset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.SlotScoped;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A run's context. Parameters and pins are held as they were written, and resolved when they are
 * read, so that the JSON and {@code toString} never show what a reference stands for.
 */
public record DefaultRunContext(
    String runId,
    String pipelineId,
    Optional<String> pipelineVersion,
    int attempt,
    Reason reason,
    Optional<Interval> covers,
    ZoneId timezone,
    List<PinnedInput> pins,
    List<AssetSlot> slots,
    Map<String, String> writtenParameters,
    JobPolicy policy,
    LaunchOrigin origin,
    EnvReferences references)
    implements RunContext {

  /** What a job is told of the policies that apply to it. */
  public record JobPolicy(boolean qualityGate, boolean piiLoggingAllowed) {
    public static final JobPolicy NONE = new JobPolicy(false, false);
  }

  /** An input with its references resolved. Its {@code toString} shows them unresolved. */
  private record ResolvedInput(
      AssetSlot slot, Optional<String> version, String storageRef, PinnedInput pin)
      implements InputAsset, SlotScoped {
    @Override
    public String toString() {
      return SecretRedactor.PATTERNS.apply(pin.toString());
    }
  }

  /** A context with no interval, inputs, outputs or parameters. */
  public static DefaultRunContext blank(
      String runId,
      String pipelineId,
      Optional<String> version,
      int attempt,
      ZoneId zone,
      JobPolicy policy) {
    return new DefaultRunContext(
        runId,
        pipelineId,
        version,
        attempt,
        Reason.MANUAL,
        Optional.empty(),
        zone,
        List.of(),
        List.of(),
        Map.of(),
        policy,
        LaunchOrigin.NONE,
        EnvReferences.UNRESOLVED);
  }

  /**
   * A stored run's context as a job sees it. An input with a version has its location from the
   * store, and not from the definition, so that location must not refer to a variable.
   *
   * @throws PipelineException if one does, or a reference names a variable that is not set
   */
  public DefaultRunContext resolvedBy(EnvReferences resolver) {
    for (PinnedInput pin : pins) {
      if (pin.version().isPresent()) {
        EnvReferences.requireNoneIn(
            "Cannot read " + pin.slot() + " until it is recorded or published again: ",
            pin.storageRef());
      }
    }
    return resolvedAsGiven(resolver);
  }

  /** As {@link #resolvedBy}, for a context that comes wholly from whoever started this process. */
  public DefaultRunContext resolvedAsGiven(EnvReferences resolver) {
    writtenParameters.values().forEach(resolver::require);
    pins.forEach(pin -> resolver.require(pin.storageRef()));
    return new DefaultRunContext(
        runId,
        pipelineId,
        pipelineVersion,
        attempt,
        reason,
        covers,
        timezone,
        pins,
        slots,
        writtenParameters,
        policy,
        origin,
        resolver);
  }

  @Override
  public boolean hasInterval() {
    return covers.isPresent();
  }

  @Override
  public Interval interval() {
    return covers.orElseThrow(
        () ->
            PipelineException.invalid(
                "Cannot tell which time this run covers: it was given none. "
                    + IntervalAdvice.of(origin)
                        .orElse("Pass --date to 'pipeline run', or --pipeline.date to the job.")));
  }

  @Override
  public List<InputAsset> inputAssets() {
    return pins.stream()
        .<InputAsset>map(
            pin ->
                new ResolvedInput(
                    pin.slot(), pin.version(), references.resolve(pin.storageRef()), pin))
        .toList();
  }

  @Override
  public List<OutputAsset> outputAssets() {
    return List.copyOf(slots);
  }

  @Override
  public Map<String, String> parameters() {
    Map<String, String> resolved = new TreeMap<>(writtenParameters);
    resolved.replaceAll((name, value) -> references.resolve(value));
    return Collections.unmodifiableMap(resolved);
  }

  @Override
  public String parameter(String name) {
    // A name that came through a variable has lost its case and its punctuation.
    String written =
        writtenParameters.containsKey(name)
            ? name
            : writtenParameters.keySet().stream()
                .filter(other -> NameRules.asVariable(other).equals(NameRules.asVariable(name)))
                .findFirst()
                .orElse(name);
    String value = writtenParameters.get(written);
    if (value == null) {
      throw PipelineException.invalid(
          "Cannot read the parameter '%1$s': it was not given%2$s. Pass --param %1$s=VALUE to 'pipeline run', or --pipeline.param %1$s=VALUE to the job."
              .formatted(name, SpellingHint.hint(name, writtenParameters.keySet())));
    }
    return references.resolve(value);
  }

  @Override
  public boolean hasQualityGate() {
    return policy.qualityGate();
  }

  @Override
  public boolean isPiiLoggingAllowed() {
    return policy.piiLoggingAllowed();
  }

  @Override
  public String toJson() {
    return JsonCodec.pretty(ContextJson.write(this));
  }

  @Override
  public String toString() {
    return SecretRedactor.PATTERNS.apply(JsonCodec.write(ContextJson.write(this)));
  }
}
