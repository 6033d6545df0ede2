package dev.penstock.controlplane.internal.jdbc.policy;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.cost.PriceList;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.PolicyDecision.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A policy as it is stored and applied.
 *
 * @param thresholds by the key of a rule, the lowest classification that it applies to; absent for
 *     none
 * @param messages the platform team's own, by the key of a rule
 * @param pools by the name of a pool, how many attempts may run in it at once
 */
public record PolicyDocument(
    Map<String, Classification> thresholds,
    boolean gateWaivable,
    boolean lineageNeedsInputs,
    List<MinimumClassification> minimums,
    boolean weakeningNeedsApproval,
    int maxBackfillDays,
    boolean schemaChangeNeedsApproval,
    ClosedPeriod closedPeriod,
    DeprecationRule deprecation,
    NamingRule naming,
    List<String> requiredFields,
    ApproverRule approvers,
    Map<String, String> messages,
    Map<String, Integer> pools,
    Optional<PriceList> prices) {

  /** A policy that was stored in format 1 has no pools. */
  public PolicyDocument {
    pools = requireNonNullElse(pools, Map.of());
  }

  /** The policy of a new store. A document overrides only the keys that it has. */
  public static final PolicyDocument DEFAULTS =
      new PolicyDocument(
          Map.of(
              PolicyRule.GATE.key(),
              Classification.CONFIDENTIAL,
              PolicyRule.LINEAGE.key(),
              Classification.RESTRICTED,
              PolicyRule.NO_PII_LOGGING.key(),
              Classification.RESTRICTED),
          true,
          false,
          List.of(),
          true,
          31,
          true,
          new ClosedPeriod(Optional.empty(), Optional.empty(), List.of()),
          new DeprecationRule(true, Duration.ZERO),
          new NamingRule(Optional.empty(), Optional.empty()),
          List.of(),
          new ApproverRule(true, List.of()),
          Map.of(),
          Map.of(),
          Optional.empty());

  /** The least classification of the assets that match a glob. */
  public record MinimumClassification(String assets, Classification atLeast) {}

  /**
   * Which partitions are closed.
   *
   * @param assets globs; empty for all
   */
  public record ClosedPeriod(
      Optional<Duration> after, Optional<LocalDate> before, List<String> assets) {}

  /** What must precede the removal of an asset that has consumers. */
  public record DeprecationRule(boolean required, Duration notice) {}

  /** Regular expressions for whole names. */
  public record NamingRule(Optional<String> pipelines, Optional<String> assets) {}

  /**
   * Who may decide an approval.
   *
   * @param names empty for anyone
   */
  public record ApproverRule(boolean secondPerson, List<String> names) {}

  /** Whether a name matches a glob, in which {@code *} is any text. Letter case does not count. */
  public static boolean matches(String glob, String name) {
    String[] parts = glob.toLowerCase(Locale.ROOT).split("\\*", -1);
    String text = name.toLowerCase(Locale.ROOT);
    int at = parts[0].length();
    if (parts.length == 1 || !text.startsWith(parts[0])) {
      return text.equals(parts[0]);
    }
    for (int i = 1; i < parts.length - 1; i++) {
      int found = text.indexOf(parts[i], at);
      if (found < 0) {
        return false;
      }
      at = found + parts[i].length();
    }
    return text.substring(at).endsWith(parts[parts.length - 1]);
  }

  /** Whether a rule that goes by classification applies to a pipeline's outputs. */
  public boolean applies(PolicyRule rule, PipelineSpec spec) {
    Classification from = thresholds.get(rule.key());
    return from != null && spec.policies().classification().compareTo(from) >= 0;
  }

  /** Returns the time up to which the policy or the definition closes an asset's partitions. */
  public Optional<Instant> closedUntil(PipelineSpec spec, String asset, Instant now) {
    boolean covered =
        closedPeriod.assets().isEmpty()
            || closedPeriod.assets().stream().anyMatch(glob -> matches(glob, asset));
    return Stream.of(
            spec.policies().closedAfter().map(now::minus),
            closedPeriod.after().filter(time -> covered).map(now::minus),
            closedPeriod
                .before()
                .filter(day -> covered)
                .map(day -> day.atStartOfDay(spec.timeline().zone()).toInstant()))
        .flatMap(Optional::stream)
        .max(Comparator.naturalOrder());
  }

  public StoredPolicyDecision allow(PolicyRule rule, String finding) {
    return ruling(rule, Outcome.ALLOWED, finding, "");
  }

  public StoredPolicyDecision refuse(PolicyRule rule, String finding) {
    return ruling(rule, Outcome.REFUSED, worded(rule, finding), "");
  }

  /** Asks for an approval, which then covers every ruling with the same rule and scope. */
  public StoredPolicyDecision ask(PolicyRule rule, String finding, Object... scope) {
    String digest = UniqueIds.digest(rule.key() + JsonCodec.write(scope));
    return ruling(rule, Outcome.NEEDS_APPROVAL, worded(rule, finding), digest);
  }

  private StoredPolicyDecision ruling(PolicyRule rule, Outcome outcome, String text, String scope) {
    return new StoredPolicyDecision(rule.key(), outcome, text, Optional.empty(), scope);
  }

  private String worded(PolicyRule rule, String finding) {
    String own = messages.get(rule.key());
    return own == null ? finding : SafeText.shorten(finding, 1_900) + " " + own;
  }
}
