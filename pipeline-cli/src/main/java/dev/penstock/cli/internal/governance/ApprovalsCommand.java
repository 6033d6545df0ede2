package dev.penstock.cli.internal.governance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.cli.internal.Main;
import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code pipeline approvals}. */
@Command(name = "approvals", description = "See what waits for an approval, and decide it.")
public final class ApprovalsCommand {
  private static final String ID = "The approval's id, or that of its run, backfill or pipeline.";

  @ParentCommand private @Nullable Main main;

  @Command(name = "list", description = "List those that wait, newest first.")
  void list(
      @Option(names = "--all", description = "Also those that were decided or withdrawn.")
          boolean all,
      @Option(
              names = "--limit",
              paramLabel = "N",
              defaultValue = "50",
              description = "Default: 50.")
          int limit) {
    session()
        .withStore(
            store -> {
              List<Approval> approvals =
                  all ? store.approvals().list(limit) : store.approvals().pending(limit);
              TextTable table =
                  new TextTable(
                      "APPROVAL",
                      "TO",
                      "PIPELINE",
                      "SUBJECT",
                      "STATE",
                      "REQUESTED",
                      "BY",
                      "BECAUSE");
              approvals.forEach(
                  each ->
                      table.add(
                          each.id(),
                          each.kind(),
                          each.pipelineId(),
                          each.subject(),
                          each.state(),
                          each.requestedAt(),
                          each.requestedBy(),
                          SafeText.shorten(
                              Stream.concat(
                                      each.waivedChecks().stream(),
                                      each.decisions().stream().map(PolicyDecision::rule))
                                  .distinct()
                                  .collect(joining(", ")),
                              80)));
              session()
                  .print(
                      approvals.stream().map(GovernanceViews::approval).toList(),
                      table.render(
                          all ? "No approvals." : "Nothing waits for an approval.", limit));
            });
  }

  @Command(name = "show", description = "Show what is asked, and why.")
  void show(@Parameters(paramLabel = "ID", description = ID) String id) {
    print(
        (store, runtime) ->
            store
                .approvals()
                .find(id)
                .orElseThrow(
                    () ->
                        PipelineException.invalid(
                            "Cannot find an approval under %s. 'pipeline approvals list --all' shows those that there are."
                                .formatted(SafeText.quote(id)))));
  }

  @Command(name = "approve", description = "Approve.")
  void approve(
      @Parameters(paramLabel = "ID", description = ID) String id,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why.")
          String reason) {
    print((store, runtime) -> runtime.approve(id, reason));
  }

  @Command(name = "reject", description = "Reject.")
  void reject(
      @Parameters(paramLabel = "ID", description = ID) String id,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why.")
          String reason) {
    print((store, runtime) -> runtime.reject(id, reason));
  }

  /** Who decided, and what is left to do. */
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
    return approval.state() == Approval.State.APPROVED ? decided + next(approval, store) : decided;
  }

  private static String next(Approval approval, RuntimeStore store) {
    return switch (approval.kind()) {
      case PUBLISH, RUN ->
          store
              .runs()
              .find(approval.subject())
              .filter(
                  run ->
                      !run.status().isFinal()
                          || run.publication() == Publication.PUBLISHING
                          || awaitsDelivery(run, store))
              .map(run -> "\nTo do what is left: pipeline runs launch " + run.runId())
              .orElse("");
      case BACKFILL -> "\nTo run it: pipeline backfills resume " + approval.subject();
      case DEPLOY -> "\nThe same files can now be deployed.";
    };
  }

  private static boolean awaitsDelivery(RunRecord run, RuntimeStore store) {
    return run.publication() == Publication.PUBLISHED
        && store.dispatch().order(run.runId()).definition().spec().afterPublish().isPresent()
        && store.effects().list(run.runId(), 10_000).stream()
            .noneMatch(
                effect ->
                    effect.name().equals(EffectLedger.AFTER_PUBLISH)
                        && effect.state() == Effect.State.LANDED);
  }

  private void print(BiFunction<RuntimeStore, PipelineRuntime, Approval> command) {
    session()
        .withStore(
            store -> {
              Approval approval =
                  command.apply(store, DefaultPipelineRuntime.forProcess(store, session().settings()));
              String what =
                  switch (approval.kind()) {
                    case PUBLISH ->
                        "publish run %s of %s, despite %s"
                            .formatted(
                                approval.subject(),
                                approval.pipelineId(),
                                String.join(", ", approval.waivedChecks()));
                    case RUN ->
                        "start run %s of %s".formatted(approval.subject(), approval.pipelineId());
                    case BACKFILL ->
                        "start the backfill %s of %s"
                            .formatted(approval.subject(), approval.pipelineId());
                    case DEPLOY -> "deploy " + approval.pipelineId();
                  };
              session()
                  .print(
                      GovernanceViews.approval(approval),
                      SafeText.line(approval.requestedBy() + " asked to " + what + ".")
                          + StoredPolicyDecision.lines(approval.decisions())
                          + "\n"
                          + outcome(approval, store));
            });
  }

  private CommandSession session() {
    return requireNonNull(main).session();
  }
}
