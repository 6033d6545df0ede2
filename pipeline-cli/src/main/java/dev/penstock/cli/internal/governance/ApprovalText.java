package dev.penstock.cli.internal.governance;

import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.model.stream.StreamAdvice;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import java.time.temporal.ChronoUnit;

/** Describes an approval for people: what was asked, who decided, and what is left to do. */
public final class ApprovalText {
  private ApprovalText() {}

  /** Says what was asked, and then the {@link #outcome}. */
  public static String describe(Approval approval, RuntimeStore store) {
    String subject = approval.subject() + " of " + approval.pipelineId();
    String waived = String.join(", ", approval.waivedChecks());
    String what =
        switch (approval.kind()) {
          case PUBLISH ->
              (isOfStream(approval, store) ? "commit the blocked step of run " : "publish run ")
                  + subject
                  + ", despite "
                  + waived;
          case RUN -> "start run " + subject;
          case BACKFILL -> "start the backfill " + subject;
          case DEPLOY -> "deploy " + approval.pipelineId();
          case RESET -> "reset the stream " + approval.pipelineId();
        };
    return SafeText.line(approval.requestedBy() + " asked to " + what + ".")
        + StoredPolicyDecision.lines(approval.decisions())
        + "\n"
        + outcome(approval, store);
  }

  /** Says who decided, and which command does what is left. */
  public static String outcome(Approval approval, RuntimeStore store) {
    if (approval.state() == Approval.State.PENDING) {
      return "To decide: pipeline approvals approve|reject " + approval.id() + " --reason TEXT";
    }
    String decided =
        SafeText.line(
            "%s by %s at %s: %s"
                .formatted(
                    approval.state(),
                    approval.decidedBy().orElseThrow(),
                    approval.decidedAt().orElseThrow().truncatedTo(ChronoUnit.SECONDS),
                    approval.reason().orElseThrow()));
    if (approval.kind() == Approval.Kind.PUBLISH && isOfStream(approval, store)) {
      return decided
          + switch (approval.state()) {
            case APPROVED ->
                "\nThe stream's next launch with the same definition reads the step's input again, and commits it.";
            case REJECTED ->
                "\n" + StreamAdvice.afterBlock(approval.subject(), Publication.REJECTED);
            case PENDING, WITHDRAWN -> "";
          };
    }
    return approval.state() == Approval.State.APPROVED ? decided + next(approval, store) : decided;
  }

  private static String next(Approval approval, RuntimeStore store) {
    return switch (approval.kind()) {
      case PUBLISH, RUN ->
          store
              .runs()
              .find(approval.subject())
              .filter(run -> hasWorkLeft(run, store))
              .map(run -> "\nTo do what is left: pipeline runs launch " + run.runId())
              .orElse("");
      case BACKFILL -> "\nTo run it: pipeline backfills resume " + approval.subject();
      case DEPLOY -> "\nThe same files can now be deployed.";
      case RESET -> "\nThe stream moves there at its next launch.";
    };
  }

  private static boolean hasWorkLeft(RunRecord run, RuntimeStore store) {
    if (!run.status().isFinal() || run.publication() == Publication.PUBLISHING) {
      return true;
    }
    return run.publication() == Publication.PUBLISHED
        && store.dispatch().order(run.runId()).definition().spec().afterPublish().isPresent()
        && store.effects().list(run.runId(), 10_000).stream()
            .noneMatch(
                effect ->
                    effect.name().equals(EffectLedger.AFTER_PUBLISH)
                        && effect.state() == Effect.State.LANDED);
  }

  private static boolean isOfStream(Approval approval, RuntimeStore store) {
    return store.runs().find(approval.subject()).isPresent()
        && store.dispatch().order(approval.subject()).definition().spec().isStream();
  }
}
