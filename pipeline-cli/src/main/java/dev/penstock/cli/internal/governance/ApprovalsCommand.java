package dev.penstock.cli.internal.governance;

import static java.util.stream.Collectors.joining;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.PolicyDecision;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "approvals", description = "See what waits for an approval, and decide it.")
public final class ApprovalsCommand extends BaseCommand {
  private static final String ID = "The approval's id, or that of its run, backfill or pipeline.";

  @Command(name = "list", description = "List those that wait, newest first.")
  void list(
      @Option(names = "--all", description = "Also those that were decided or withdrawn.")
          boolean all,
      @Option(names = "--limit", paramLabel = "N", defaultValue = "50", description = DEFAULT)
          int limit) {
    List<Approval> approvals =
        all ? store().approvals().list(limit) : store().approvals().pending(limit);
    TextTable table =
        new TextTable(
            "APPROVAL", "TO", "PIPELINE", "SUBJECT", "STATE", "REQUESTED", "BY", "BECAUSE");
    for (Approval each : approvals) {
      Stream<String> rules = each.decisions().stream().map(PolicyDecision::rule);
      String because =
          Stream.concat(each.waivedChecks().stream(), rules).distinct().collect(joining(", "));
      table.add(
          each.id(),
          each.kind(),
          each.pipelineId(),
          each.subject(),
          each.state(),
          each.requestedAt(),
          each.requestedBy(),
          SafeText.shorten(because, 80));
    }
    print(
        approvals.stream().map(GovernanceViews::approval).toList(),
        table.render(all ? "No approvals." : "Nothing waits for an approval.", limit));
  }

  @Command(name = "show", description = "Show what is asked, and why.")
  void show(@Parameters(paramLabel = "ID", description = ID) String id) {
    print(
        store()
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
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    print(runtime().approve(id, reason));
  }

  @Command(name = "reject", description = "Reject.")
  void reject(
      @Parameters(paramLabel = "ID", description = ID) String id,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    print(runtime().reject(id, reason));
  }

  private void print(Approval approval) {
    print(GovernanceViews.approval(approval), ApprovalText.describe(approval, store()));
  }
}
